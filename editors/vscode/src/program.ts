// The one gate through which bicepvm is run, and its installation where there is none.

import * as path from "node:path";
import * as vscode from "vscode";
import { PrivateEnvironment } from "./install";
import { locate } from "./locate";

export class Program {
  private readonly own: PrivateEnvironment;
  private installing: Thenable<void> | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.own = new PrivateEnvironment(
      context.asAbsolutePath("dist"),
      context.globalStorageUri.fsPath,
    );
  }

  /** The path of bicepvm. If it is missing or may not be run, the user is told why. */
  find(): string | undefined {
    if (!vscode.workspace.isTrusted) {
      void vscode.window.showWarningMessage("bicepvm runs only in a workspace that you trust.");
      return undefined;
    }
    const setting = vscode.workspace.getConfiguration("bicepvm").get<string>("path")?.trim() ?? "";
    const folders = vscode.workspace.workspaceFolders?.map((each) => each.uri.fsPath) ?? [];
    const found = locate(
      setting,
      folders,
      [process.env.PATH, this.own.scripts].join(path.delimiter),
    );
    if (!found) void this.reportMissing(setting);
    return found;
  }

  /** A second click joins the installation that is running. */
  install(): Thenable<void> {
    const progress = {
      location: vscode.ProgressLocation.Notification,
      title: "Installing bicepvm",
    };
    this.installing ??= vscode.window.withProgress(progress, async () => {
      try {
        await this.own.install((text) => this.log.append(text));
        await vscode.commands.executeCommand("bicepvm.restartServer");
      } catch (error) {
        void vscode.window.showErrorMessage(
          `bicepvm was not installed. ${(error as Error).message}`,
        );
      } finally {
        this.installing = undefined;
      }
    });
    return this.installing;
  }

  private async reportMissing(setting: string): Promise<void> {
    const message = setting
      ? `The setting bicepvm.path names ${setting}, which is not a program. Correct or clear it.`
      : "The bicepvm command was not found. Install it for this editor, with your Python?";
    const first = setting ? "Try Again" : "Install";
    const choice = await vscode.window.showErrorMessage(message, first, "Open Setting");
    if (choice === "Install") await this.install();
    if (choice === "Try Again") await vscode.commands.executeCommand("bicepvm.restartServer");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "bicepvm.path");
    }
  }
}
