// The panel with the dependency graph, drawn again whenever a DataStream file is saved.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { draw, escaped, type Graph } from "./drawing";
import { isOurs } from "./languages";
import { program, savedFile } from "./program";

const GRAPH_VERSION = 1;
const STYLE = `
  rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-descriptionForeground) }
  g { cursor: pointer; outline: none }
  g:hover rect, g:focus rect { stroke: var(--vscode-focusBorder); stroke-width: 2 }
  text { fill: var(--vscode-foreground); font: 13px monospace; text-anchor: middle }
  .type, marker path { fill: var(--vscode-descriptionForeground) }
  pre { white-space: pre-wrap }
  polyline { fill: none; stroke: var(--vscode-descriptionForeground) }`;
const SCRIPT = `
  const editor = acquireVsCodeApi();
  for (const box of document.querySelectorAll("[data-line]")) {
    const go = () => editor.postMessage(Number(box.dataset.line));
    box.addEventListener("click", go);
    box.addEventListener("keydown", (event) => event.key === "Enter" && go());
  }`;

function page(body: string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <style nonce="${nonce}">${STYLE}</style></head>
    <body>${body}<script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

async function graphOf(command: string, file: vscode.Uri): Promise<Graph> {
  const args = ["graph", file.fsPath, "--format", "json"];
  const { stdout } = await promisify(execFile)(command, args, { maxBuffer: 64 * 1024 * 1024 });
  const graph: Graph = JSON.parse(stdout);
  if (graph.version > GRAPH_VERSION) {
    throw new Error("This bicepvm is newer than the extension. Update the extension.");
  }
  return graph;
}

function picture(graph: Graph): string {
  if (graph.nodes.length === 0) return "<p>This template has no resources.</p>";
  return `<p>An arrow points to what a resource waits for. Click one to go to it.</p>${draw(graph)}`;
}

export async function showGraph(clicked?: vscode.Uri): Promise<void> {
  const command = program();
  const file = command && (await savedFile(clicked));
  if (!command || !file) return;
  const viewColumn = vscode.window.activeTextEditor?.viewColumn;
  const panel = vscode.window.createWebviewPanel(
    "bicepvm.graph",
    `Graph of ${path.basename(file.fsPath)}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, localResourceRoots: [] },
  );
  let template = file;
  let latest = 0;

  const refresh = async () => {
    const turn = ++latest;
    let body: string;
    try {
      const graph = await graphOf(command, file);
      template = vscode.Uri.file(graph.file);
      body = picture(graph);
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      body = `<p>The graph cannot be drawn.</p><pre>${escaped(stderr || message)}</pre>`;
    }
    if (turn === latest) panel.webview.html = page(body);
  };

  const saves = vscode.workspace.onDidSaveTextDocument((saved) => isOurs(saved) && refresh());
  panel.webview.onDidReceiveMessage((line: number) => {
    const selection = new vscode.Range(line, 0, line, 0);
    return vscode.window.showTextDocument(template, { viewColumn, selection });
  });
  panel.onDidDispose(() => {
    latest++;
    saves.dispose();
  });
  await refresh();
}
