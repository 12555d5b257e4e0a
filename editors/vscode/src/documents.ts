// The open files that commands work on.

import * as path from "node:path";
import * as vscode from "vscode";
import { isOurs, PIPELINE } from "./languages";

/** The DataStream file that a command is for. If there is none, the user is told. */
export async function fileFor(clicked?: vscode.Uri): Promise<vscode.TextDocument | undefined> {
  const found = clicked
    ? [await vscode.workspace.openTextDocument(clicked)].find(isSavedSource)
    : fileInView();
  if (!found)
    void vscode.window.showErrorMessage(
      "Open a saved DataStream template or parameter file first.",
    );
  return found;
}

/** bicepvm reads from disk. False if a file could not be saved. */
export async function saveAllIn(folder: string): Promise<boolean> {
  const isInside = (each: vscode.TextDocument) =>
    each.fileName.startsWith(path.join(folder, path.sep));
  const unsaved = vscode.workspace.textDocuments.filter(
    (each) =>
      each.isDirty && (isSavedSource(each) || (each.uri.scheme === "file" && isInside(each))),
  );
  return (await Promise.all(unsaved.map((each) => each.save()))).every(Boolean);
}

/** That of the active editor or, while that shows a report or the graph, of one beside it. */
export function fileInView(): vscode.TextDocument | undefined {
  const active = vscode.window.activeTextEditor;
  const editors =
    active?.document.uri.scheme === "file" ? [active] : vscode.window.visibleTextEditors;
  return editors.map((each) => each.document).find(isSavedSource);
}

function isSavedSource(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file" && (isOurs(document) || document.languageId === PIPELINE);
}
