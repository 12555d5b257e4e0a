// Runs `bicepvm lsp` once there is a DataStream file to serve.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { isOurs, PARAMETERS, TEMPLATE } from "./languages";
import { program } from "./program";

export class Server {
  private client: LanguageClient | undefined;
  private wasTried = false;
  // Starts and stops take turns.
  private pending: Promise<void> = Promise.resolve();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  startIfNeeded(): void {
    if (this.wasTried || !vscode.workspace.isTrusted) return;
    if (vscode.workspace.textDocuments.some(isOurs)) void this.restart();
  }

  restart(): Promise<void> {
    this.wasTried = true;
    this.pending = this.pending.then(() => this.stop()).then(() => this.start());
    return this.pending;
  }

  pathChanged(): void {
    if (this.wasTried) void this.restart();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop: ${error}`));
  }

  private async start(): Promise<void> {
    const command = program();
    if (!command) return;
    const documentSelector = [TEMPLATE, PARAMETERS].flatMap((language) =>
      ["file", "untitled"].map((scheme) => ({ language, scheme })),
    );
    this.log.info(`Starting ${command} lsp`);
    this.client = new LanguageClient(
      "bicepvm",
      { command, args: ["lsp"] },
      { documentSelector, outputChannel: this.log },
    );
    // The client shows a failure to the user itself.
    await this.client.start().catch((error) => this.log.error(`The server did not start: ${error}`));
  }
}
