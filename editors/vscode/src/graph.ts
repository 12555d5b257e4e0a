// The one panel that shows where a template's events go. It follows the edits of any of our files.

import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import { fileFor } from "./documents";
import { draw } from "./drawing";
import { isOurs } from "./languages";
import type { Graph } from "./protocol";
import type { Server } from "./server";

const TYPING_PAUSE_MS = 400;
const STYLE = `
  rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-descriptionForeground) }
  [role=link] { cursor: pointer; outline: none }
  [role=link]:hover rect, [role=link]:focus rect { stroke: var(--vscode-focusBorder); stroke-width: 2 }
  text { fill: var(--vscode-foreground); font: 13px monospace; text-anchor: middle }
  .kind, .module text { fill: var(--vscode-descriptionForeground) }
  .module text { text-anchor: start; font-size: 11px }
  .module rect { fill: none; stroke-opacity: 0.5 }
  polyline { fill: none }
  .flow { stroke: var(--vscode-charts-blue); stroke-width: 2 }
  .waits { stroke: var(--vscode-descriptionForeground); stroke-dasharray: 3 3 }
  marker path { fill: var(--vscode-charts-blue) }
  .warning { color: var(--vscode-editorWarning-foreground) }`;
const SCRIPT = `
  const editor = acquireVsCodeApi();
  for (const box of document.querySelectorAll("[data-box]")) {
    const go = () => editor.postMessage(Number(box.dataset.box));
    box.addEventListener("click", go);
    box.addEventListener("keydown", (event) => event.key === "Enter" && go());
  }
  scrollTo(...(editor.getState() ?? [0, 0]));
  addEventListener("scroll", () => editor.setState([scrollX, scrollY]));`;

function page(body: string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <style nonce="${nonce}">${STYLE}</style></head>
    <body>${body}<script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

function picture(graph: Graph | undefined, isCurrent: boolean): string {
  if (!graph)
    return '<p class="warning">The template has errors. It is drawn once they are mended.</p>';
  if (!isCurrent)
    return `<p class="warning">The template has errors. This is its last good picture.</p>${draw(graph)}`;
  if (graph.boxes.length === 0)
    return "<p>There is nothing to draw: this file deploys no resource.</p>";
  return `<p>Events follow the arrows. A dashed line joins a resource to what it waits for.</p>${draw(graph)}`;
}

export class GraphPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private file: vscode.Uri | undefined;
  private lastGood: Graph | undefined;
  private shown = "";
  private latest = 0;
  private pause: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    const refreshSoon = () => {
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.refresh(), TYPING_PAUSE_MS);
    };
    this.listeners = vscode.Disposable.from(
      server.onDidChange(refreshSoon),
      vscode.workspace.onDidChangeTextDocument(({ document }) => isOurs(document) && refreshSoon()),
    );
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.listeners.dispose();
    this.panel?.dispose();
  }

  async show(clicked?: vscode.Uri): Promise<void> {
    const file = (await fileFor(clicked))?.uri;
    // This starts the server, or says why it cannot.
    if (!file || !(await this.server.ask("project", { uri: file.toString() }))) return;
    if (file.toString() !== this.file?.toString()) this.lastGood = undefined;
    this.file = file;
    this.panel ??= this.open();
    this.panel.title = `Graph of ${path.basename(file.fsPath)}`;
    this.panel.reveal(undefined, true);
    await this.refresh();
  }

  private open(): vscode.WebviewPanel {
    const viewColumn = vscode.window.activeTextEditor?.viewColumn;
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel("bicepvm.graph", "Graph", beside, {
      enableScripts: true,
      localResourceRoots: [],
    });
    panel.webview.onDidReceiveMessage((index: number) => {
      const { uri, range } = this.lastGood!.boxes[index].location;
      const selection = new vscode.Range(range.start.line, 0, range.start.line, 0);
      return vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn, selection });
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.shown = "";
    });
    return panel;
  }

  private async refresh(): Promise<void> {
    if (!this.panel) return;
    const turn = ++this.latest;
    const graph = await this.server.askQuietly("graph", { uri: this.file?.toString() });
    if (turn !== this.latest || !this.panel || graph === undefined) return;
    this.lastGood = graph ?? this.lastGood;
    const body = picture(this.lastGood, graph !== null);
    if (body !== this.shown) this.panel.webview.html = page(body);
    this.shown = body;
  }
}
