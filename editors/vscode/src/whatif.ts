import * as path from "node:path";
import * as vscode from "vscode";
import { program, savedFile } from "./program";

/** Runs `bicepvm whatif` as a process: no shell reads the file's name. */
export async function whatIf(clicked?: vscode.Uri): Promise<void> {
  const command = program();
  const file = command && (await savedFile(clicked));
  if (!command || !file) return;
  if (file.fsPath.includes("${")) {
    // A task has no way to escape VS Code's variables.
    void vscode.window.showErrorMessage(
      "VS Code would expand the ${ in this file's path. Run bicepvm whatif in a terminal.",
    );
    return;
  }
  const folder = vscode.workspace.getWorkspaceFolder(file);
  const cwd = folder?.uri.fsPath ?? path.dirname(file.fsPath);
  const task = new vscode.Task(
    { type: "bicepvm" },
    folder ?? vscode.TaskScope.Workspace,
    `What-if ${path.basename(file.fsPath)}`,
    "bicepvm",
    new vscode.ProcessExecution(command, ["whatif", file.fsPath], { cwd }),
  );
  // It may ask for a secret, which must not be typed into the template.
  task.presentationOptions = { focus: true, clear: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}
