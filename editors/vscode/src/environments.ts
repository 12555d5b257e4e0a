// The status-bar item that shows the environment and chooses one, or says that no server runs.

import * as vscode from "vscode";
import { fileFor, fileInView } from "./documents";
import type { Project } from "./protocol";
import type { Server } from "./server";

export class Environments implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "environment",
    vscode.StatusBarAlignment.Left,
  );
  private readonly listeners: vscode.Disposable;
  private latest = 0;

  constructor(private readonly server: Server) {
    this.item.name = "bicepvm Environment";
    const update = () => this.update();
    const configurations = vscode.workspace.createFileSystemWatcher("**/{bicepvm,pyproject}.toml");
    this.listeners = vscode.Disposable.from(
      configurations,
      // The server hears of the change a moment after we do.
      configurations.onDidChange(() => setTimeout(update, 1000)),
      server.onDidChange(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.workspace.onDidOpenTextDocument(update),
    );
  }

  dispose(): void {
    this.item.dispose();
    this.listeners.dispose();
  }

  async choose(): Promise<void> {
    const document = await fileFor();
    const project =
      document && (await this.server.ask("project", { uri: document.uri.toString() }));
    if (project?.environments.length) {
      await this.pick(project, [
        { label: "No environment", description: "the parameters' defaults", name: "" },
      ]);
    } else if (project) {
      void vscode.window.showInformationMessage(
        "There are no environments. Give each tenant an [env.NAME] table in bicepvm.toml.",
      );
    }
  }

  /** Lets the user choose one of the project's, or one of `others`. False if that is cancelled. */
  async pick(
    project: Project,
    others: (vscode.QuickPickItem & { name: string })[] = [],
  ): Promise<boolean> {
    const own = project.environments.map(({ name, url }) => ({
      label: name,
      description: url ?? "sandbox",
      name,
    }));
    const picked = await vscode.window.showQuickPick([...own, ...others], {
      placeHolder: "Choose an environment",
    });
    if (picked) await this.server.setEnvironment(picked.name);
    return picked !== undefined;
  }

  private async update(): Promise<void> {
    const turn = ++this.latest;
    const document = fileInView();
    if (!document) return this.item.hide();
    const project = await this.server.askQuietly("project", { uri: document.uri.toString() });
    if (turn !== this.latest) return;
    if (this.server.isRunning) {
      this.item.text = `$(server-environment) ${project?.environment ?? "No environment"}`;
      this.item.tooltip = "bicepvm: choose the environment";
      this.item.command = "bicepvm.chooseEnvironment";
      this.item.backgroundColor = undefined;
    } else {
      this.item.text = "$(warning) bicepvm is not running";
      this.item.tooltip = "Nothing is checked. Click to start the language server.";
      this.item.command = "bicepvm.restartServer";
      this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    }
    this.item.show();
  }
}
