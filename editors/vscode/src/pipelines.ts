// Moves a pipeline's YAML file to a language of our own, in which Enter indents as it needs.

import * as vscode from "vscode";
import { PIPELINE } from "./languages";
import type { Server } from "./server";

const TYPING_PAUSE_MS = 200;

export function assignPipelines(server: Server): vscode.Disposable {
  const verdicts = new WeakMap<vscode.TextDocument, boolean>();
  let pause: NodeJS.Timeout | undefined;

  const isYaml = (document: vscode.TextDocument) =>
    document.uri.scheme === "file" && ["yaml", PIPELINE].includes(document.languageId);

  // Acts only when the verdict changes, so a language that the user picked stays.
  async function assign(document: vscode.TextDocument): Promise<void> {
    const project = await server.askQuietly("project", { uri: document.uri.toString() });
    if (!project || document.isClosed || project.isPipeline === (verdicts.get(document) ?? false))
      return;
    verdicts.set(document, project.isPipeline);
    await vscode.languages.setTextDocumentLanguage(
      document,
      project.isPipeline ? PIPELINE : "yaml",
    );
  }

  function assignSoon(): void {
    clearTimeout(pause);
    pause = setTimeout(
      () => vscode.workspace.textDocuments.filter(isYaml).forEach(assign),
      TYPING_PAUSE_MS,
    );
  }

  return vscode.Disposable.from(
    server.onDidChange(assignSoon),
    vscode.workspace.onDidOpenTextDocument((document) => isYaml(document) && assignSoon()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isYaml(document) && assignSoon()),
    vscode.window.onDidChangeActiveTextEditor(
      (editor) => editor && isYaml(editor.document) && assignSoon(),
    ),
    { dispose: () => clearTimeout(pause) },
  );
}
