// The commands that write new text: a project, and declarations from pasted YAML.

import * as fs from "node:fs";
import * as vscode from "vscode";
import { run } from "./processes";
import type { Program } from "./program";
import type { Server } from "./server";

/** In the workspace's folder if that is empty, or else in one that the user picks. */
export async function newProject(program: Program): Promise<void> {
  const command = program.find();
  if (!command) return;
  const isEmpty = (folder: vscode.Uri) =>
    fs.readdirSync(folder.fsPath).every((name) => name.startsWith("."));
  const options = {
    canSelectFiles: false,
    canSelectFolders: true,
    openLabel: "Write the project here",
  };
  const own = vscode.workspace.workspaceFolders?.map((each) => each.uri).find(isEmpty);
  const folder = own ?? (await vscode.window.showOpenDialog(options))?.[0];
  if (!folder) return;
  const ended = await run(command, ["new", "project", folder.fsPath]);
  if (ended.code !== 0) {
    void vscode.window.showErrorMessage(ended.stderr);
  } else if (vscode.workspace.getWorkspaceFolder(folder)) {
    await vscode.window.showTextDocument(vscode.Uri.joinPath(folder, "main.bicep"));
  } else {
    await vscode.commands.executeCommand("vscode.openFolder", folder);
  }
}

export async function pasteYaml(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const text = await vscode.env.clipboard.readText();
  const written = await server.ask("importYaml", { uri: editor.document.uri.toString(), text });
  if (written) await editor.edit((edit) => edit.replace(editor.selection, written));
}
