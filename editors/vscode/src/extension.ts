import * as vscode from "vscode";
import { showGraph } from "./graph";
import { assignLanguages } from "./languages";
import { Server } from "./server";
import { whatIf } from "./whatif";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("bicepvm", { log: true });
  const server = (running = new Server(log));
  context.subscriptions.push(
    log,
    assignLanguages(),
    vscode.workspace.onDidOpenTextDocument(() => server.startIfNeeded()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.startIfNeeded()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bicepvm.path")) server.pathChanged();
    }),
    vscode.commands.registerCommand("bicepvm.whatIf", whatIf),
    vscode.commands.registerCommand("bicepvm.showGraph", showGraph),
    vscode.commands.registerCommand("bicepvm.restartServer", () => server.restart()),
  );
  server.startIfNeeded();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
