// Runs `bicepvm lsp` once there is a DataStream file to serve, and asks it our own requests.

import { spawn } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  type LanguageClientOptions,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageclient/node";
import { isOurs, mayBelongToProject, PARAMETERS, PIPELINE, TEMPLATE } from "./languages";
import { lastLine } from "./processes";
import type { Program } from "./program";
import type { Answers } from "./protocol";

const DOCUMENTS = [
  ...[TEMPLATE, PARAMETERS].map((language) => ({ language, scheme: "untitled" })),
  ...[TEMPLATE, PARAMETERS, PIPELINE, "yaml"].map((language) => ({ language, scheme: "file" })),
  { pattern: "**/{bicepvm,pyproject}.toml", scheme: "file" },
];

/** The library would show several messages for one failure, and none with its cause. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.isRunning() && show !== "force" && show);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  private wasTried = false;
  // Starts and stops take turns.
  private pending: Promise<void> = Promise.resolve();
  private readonly changes = new vscode.EventEmitter<void>();
  /** It has started or stopped, or has another environment. */
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly program: Program,
    private readonly state: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  startIfNeeded({ evenWithoutOpenFile = false } = {}): void {
    if (this.wasTried || !vscode.workspace.isTrusted) return;
    const needs = (each: vscode.TextDocument) => isOurs(each) || mayBelongToProject(each);
    if (evenWithoutOpenFile || vscode.workspace.textDocuments.some(needs)) void this.restart();
  }

  restart(): Promise<void> {
    this.wasTried = true;
    this.pending = this.pending.then(() => this.stop()).then(() => this.start());
    return this.pending.then(() => this.changes.fire());
  }

  pathChanged(): void {
    if (this.wasTried) void this.restart();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop: ${error}`));
  }

  async setEnvironment(environment: string): Promise<void> {
    await this.state.update("environment", environment);
    await this.client?.sendNotification("workspace/didChangeConfiguration", {
      settings: { environment },
    });
    this.changes.fire();
  }

  /** For a user's command. If there is no answer, the user has been told why. */
  async ask<Name extends keyof Answers>(
    name: Name,
    params: object,
  ): Promise<Answers[Name] | undefined> {
    await this.pending;
    if (!this.isRunning) await this.restart();
    try {
      return await this.client?.sendRequest(`bicepvm/${name}`, params);
    } catch (error) {
      const isOld = error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound;
      const message = isOld
        ? "This bicepvm is older than the extension. Update it."
        : (error as Error).message;
      void vscode.window.showErrorMessage(message);
      return undefined;
    }
  }

  /** For what is shown unasked. */
  async askQuietly<Name extends keyof Answers>(
    name: Name,
    params: object,
  ): Promise<Answers[Name] | undefined> {
    if (!this.isRunning) return undefined;
    return this.client?.sendRequest<Answers[Name]>(`bicepvm/${name}`, params).catch((error) => {
      if (error.code !== LSPErrorCodes.ContentModified) this.log.warn(`bicepvm/${name}: ${error}`);
      return undefined;
    });
  }

  private async start(): Promise<void> {
    const command = this.program.find();
    if (!command) return;
    this.log.info(`Starting ${command} lsp`);
    const child = spawn(command, ["lsp"]);
    let said = "";
    child.stderr.on("data", (text) => (said = (said + text).slice(-2000)));
    child.on("error", (error) => (said += error.message));
    const client = (this.client = new QuietClient("bicepvm", async () => child, this.options()));
    const ended = new Promise<void>((resolve) =>
      child.on("close", (code, signal) => {
        resolve();
        if (this.client !== client) return;
        this.client = undefined;
        this.changes.fire();
        void this.reportEnd(
          command,
          lastLine(said) || `it ended with ${signal ?? `exit code ${code}`}`,
        );
      }),
    );
    const started = client.start().catch((error) => {
      this.log.error(`The server did not start: ${error}`);
      child.kill();
      return ended;
    });
    await Promise.race([started, ended]);
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      initializationOptions: { environment: this.state.get("environment", "") },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withRenderedPage)),
      },
    };
  }

  private async reportEnd(command: string, cause: string): Promise<void> {
    const message = `The language server of ${command} is not running: ${cause}`;
    const choice = await vscode.window.showErrorMessage(message, "Restart", "Show Log");
    if (choice === "Restart") await this.restart();
    if (choice === "Show Log") this.log.show();
  }
}

/** A link to a Markdown file would open its source. */
function withRenderedPage(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const code = diagnostic.code;
  if (typeof code === "object" && code.target.scheme === "file") {
    const query = encodeURIComponent(JSON.stringify([code.target.toString()]));
    code.target = vscode.Uri.from({ scheme: "command", path: "bicepvm.explain", query });
  }
  return diagnostic;
}
