import * as vscode from "vscode";
import { newProject, pasteYaml } from "./authoring";
import { Commands } from "./commands";
import { Environments } from "./environments";
import { GraphPanel } from "./graph";
import { assignLanguages } from "./languages";
import { assignPipelines } from "./pipelines";
import { Program } from "./program";
import { Reports } from "./reports";
import { Server } from "./server";
import { exploreTests } from "./tests";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("bicepvm", { log: true });
  const program = new Program(context, log);
  const server = (running = new Server(program, context.workspaceState, log));
  const environments = new Environments(server);
  const reports = new Reports();
  const commands = new Commands(program, server, environments, reports);
  const graph = new GraphPanel(server);
  const handlers = {
    whatIf: (file?: vscode.Uri) => commands.whatIf(file),
    deploy: (file?: vscode.Uri) => commands.deploy(file),
    drift: (file?: vscode.Uri) => commands.drift(file),
    build: (file?: vscode.Uri) => commands.build(file),
    runPipeline: (uri: string, position: object) => commands.runPipeline(uri, position),
    chooseEnvironment: () => environments.choose(),
    showGraph: (file?: vscode.Uri) => graph.show(file),
    newProject: () => newProject(program),
    pasteYaml: () => pasteYaml(server),
    install: () => program.install(),
    restartServer: () => server.restart(),
    explain: (page: string) =>
      vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.parse(page)),
  };
  context.subscriptions.push(
    log,
    environments,
    reports,
    graph,
    assignLanguages(),
    assignPipelines(server),
    exploreTests(program, server),
    vscode.workspace.onDidOpenTextDocument(() => server.startIfNeeded()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.startIfNeeded()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bicepvm.path")) server.pathChanged();
    }),
    ...Object.entries(handlers).map(([name, handler]) =>
      vscode.commands.registerCommand(`bicepvm.${name}`, handler),
    ),
  );
  server.startIfNeeded();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
