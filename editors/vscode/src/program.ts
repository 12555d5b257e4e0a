// The one gate through which anything is run.

import * as vscode from "vscode";
import { isOurs } from "./languages";
import { locate } from "./locate";

const INSTALL =
  "Install it with `pip install .` in a clone of its repository (Python 3.11 or later), " +
  "into the workspace's .venv or onto PATH, or give its path in the setting bicepvm.path.";

/** The path of bicepvm. If it is missing or may not be run, the user is told why. */
export function program(): string | undefined {
  if (!vscode.workspace.isTrusted) {
    void vscode.window.showWarningMessage("bicepvm runs only in a workspace that you trust.");
    return undefined;
  }
  const setting = vscode.workspace.getConfiguration("bicepvm").get<string>("path")?.trim() ?? "";
  const folders = vscode.workspace.workspaceFolders?.map((each) => each.uri.fsPath) ?? [];
  const found = locate(setting, folders, process.env.PATH ?? "");
  if (!found) {
    void reportMissing(
      setting
        ? `The setting bicepvm.path names ${setting}, which is not a program. Correct or clear it.`
        : `The bicepvm command was not found. ${INSTALL}`,
    );
  }
  return found;
}

async function reportMissing(message: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(message, "Try Again", "Open Setting");
  if (choice === "Try Again") await vscode.commands.executeCommand("bicepvm.restartServer");
  if (choice === "Open Setting") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "bicepvm.path");
  }
}

/** The file that a command is for, saved, as bicepvm reads it from disk. */
export async function savedFile(clicked?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const document = clicked
    ? await vscode.workspace.openTextDocument(clicked)
    : vscode.window.activeTextEditor?.document;
  if (!document || !isOurs(document) || document.uri.scheme !== "file") {
    void vscode.window.showErrorMessage("Open a saved DataStream template or parameter file first.");
    return undefined;
  }
  return !document.isDirty || (await document.save()) ? document.uri : undefined;
}
