// Read-only documents with a command's output. They are never written to disk.

import * as vscode from "vscode";

const SCHEME = "bicepvm-report";

/** `line` counts from 1. */
export interface ReportLine {
  text: string;
  file?: string;
  line?: number;
}

export class Reports implements vscode.Disposable {
  private readonly lines = new Map<string, ReportLine[]>();
  private readonly growing = new Set<string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly providers = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.follow(document)),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changes.event,
      provideTextDocumentContent: (uri) =>
        this.linesOf(uri)
          .map((each) => each.text)
          .join("\n"),
    }),
    vscode.languages.registerDefinitionProvider(
      { scheme: SCHEME },
      {
        provideDefinition: ({ uri }, position) => placeOf(this.linesOf(uri)[position.line]),
      },
    ),
    vscode.languages.registerDocumentLinkProvider(
      { scheme: SCHEME },
      {
        provideDocumentLinks: (document) => this.links(document),
      },
    ),
  );

  dispose(): void {
    this.providers.dispose();
  }

  /** A report takes the place of the last one with its title. */
  async show(title: string, content: ReportLine[] | string, language = SCHEME): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.update(title, content));
    if (document.languageId !== language)
      await vscode.languages.setTextDocumentLanguage(document, language);
    const beside = vscode.window.visibleTextEditors.find(
      (each) => each.document.uri.scheme === SCHEME,
    );
    const viewColumn = beside?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(document, {
      viewColumn,
      preserveFocus: true,
      preview: false,
    });
  }

  private update(title: string, content: ReportLine[] | string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replaceAll("/", " ")}` });
    const lines =
      typeof content === "string" ? content.split(/\r?\n/).map((text) => ({ text })) : content;
    this.lines.set(uri.path, lines);
    this.changes.fire(uri);
    return uri;
  }

  /** Shows a report that grows, with its last line in view. Returns what adds to it. */
  async begin(title: string): Promise<(more: string) => void> {
    let text = "";
    this.growing.add(this.update(title, text).toString());
    await this.show(title, text);
    return (more) => this.update(title, (text += more));
  }

  private follow(document: vscode.TextDocument): void {
    if (!this.growing.has(document.uri.toString())) return;
    const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
    editor?.revealRange(document.lineAt(document.lineCount - 1).range);
  }

  private linesOf(uri: vscode.Uri): ReportLine[] {
    return this.lines.get(uri.path) ?? [];
  }

  /** Only the first line of each resource is underlined. Go to Definition works on all. */
  private links(document: vscode.TextDocument): vscode.DocumentLink[] {
    const lines = this.linesOf(document.uri).slice(0, document.lineCount);
    return lines.flatMap(({ file, line }, at) => {
      if (!file || lines[at - 1]?.file) return [];
      const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(at);
      const start = new vscode.Position(at, firstNonWhitespaceCharacterIndex);
      return [
        new vscode.DocumentLink(
          range.with(start),
          vscode.Uri.file(file).with({ fragment: `L${line}` }),
        ),
      ];
    });
  }
}

function placeOf(found: ReportLine | undefined): vscode.Location | undefined {
  if (!found?.file || !found.line) return undefined;
  return new vscode.Location(vscode.Uri.file(found.file), new vscode.Position(found.line - 1, 0));
}
