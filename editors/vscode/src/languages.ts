// Moves DataStream files to languages of our own. Microsoft's extension serves the languages
// `bicep` and `bicep-params` and our server serves ours, so each file has one judge.

import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { type Owner, ownerByReuse, ownerByText, usedTemplate } from "./signs";

export const TEMPLATE = "bicepvm";
export const PARAMETERS = "bicepvm-params";
export const PIPELINE = "bicepvm-pipeline";
const AZURE_TEMPLATE = "bicep";
const AZURE_PARAMETERS = "bicep-params";
const MICROSOFT_EXTENSION = "ms-azuretools.vscode-bicep";
const MOST_BYTES = 16 * 1024 * 1024;
const TYPING_PAUSE_MS = 300;

export function isOurs(document: vscode.TextDocument): boolean {
  return document.languageId === TEMPLATE || document.languageId === PARAMETERS;
}

/** A YAML or TOML file below a configuration. The server can tell whether it is ours. */
export function mayBelongToProject(document: vscode.TextDocument): boolean {
  const isCandidate = /\.ya?ml$|[\\/]bicepvm\.toml$/i.test(document.fileName);
  return isCandidate && ownerByNearestConfiguration(document) === "datastream";
}

function isAzures(document: vscode.TextDocument): boolean {
  return document.languageId === AZURE_TEMPLATE || document.languageId === AZURE_PARAMETERS;
}

function isParameterFile(document: vscode.TextDocument): boolean {
  return document.languageId === PARAMETERS || document.languageId === AZURE_PARAMETERS;
}

/** Empty for whatever is not a readable file of a sane size. */
function textOf(file: string): string {
  const open = vscode.workspace.textDocuments.find(
    (each) => each.uri.scheme === "file" && each.fileName === file,
  );
  if (open) return open.getText();
  try {
    const status = fs.statSync(file);
    return status.isFile() && status.size <= MOST_BYTES ? fs.readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

function ownerBySetting(document: vscode.TextDocument): Owner | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  const settings = vscode.workspace.getConfiguration("bicepvm", document);
  const lists = (name: string) =>
    settings.get<string[]>(name, []).some((glob) => {
      const pattern = folder ? new vscode.RelativePattern(folder, glob) : glob;
      return vscode.languages.match({ pattern }, document) > 0;
    });
  if (lists("exclude")) return "azure";
  return lists("include") ? "datastream" : undefined;
}

function ownerByTemplate(document: vscode.TextDocument): Owner | undefined {
  const used = isParameterFile(document) && usedTemplate(document.getText());
  if (!used) return undefined;
  return ownerByText(textOf(path.resolve(path.dirname(document.fileName), used)));
}

function ownerByNearestConfiguration(document: vscode.TextDocument): Owner | undefined {
  if (document.uri.scheme !== "file") return undefined;
  for (let folder = path.dirname(document.fileName); ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, "bicepvm.toml"))) return "datastream";
    if (/^\[tool\.bicepvm\b/m.test(textOf(path.join(folder, "pyproject.toml"))))
      return "datastream";
    if (fs.existsSync(path.join(folder, "bicepconfig.json"))) return "azure";
    if (folder === path.dirname(folder)) return undefined;
  }
}

function ownerOf(document: vscode.TextDocument, before: Owner | undefined): Owner {
  return (
    ownerBySetting(document) ??
    ownerByText(document.getText()) ??
    ownerByTemplate(document) ??
    ownerByNearestConfiguration(document) ??
    ownerByReuse(document.getText()) ??
    (vscode.extensions.getExtension(MICROSOFT_EXTENSION) ? (before ?? "azure") : "datastream")
  );
}

export function assignLanguages(): vscode.Disposable {
  const owners = new Map<string, Owner>();
  let pause: NodeJS.Timeout | undefined;

  // Acts only when the verdict changes, so a language that the user picked stays.
  function assign(document: vscode.TextDocument): void {
    const key = document.uri.toString();
    const before = owners.get(key);
    if (!isAzures(document) && !(isOurs(document) && before)) return;
    const owner = ownerOf(document, before);
    if (owner === before) return;
    owners.set(key, owner);
    if (isOurs(document) === (owner === "datastream")) return;
    const [template, parameters] =
      owner === "datastream" ? [TEMPLATE, PARAMETERS] : [AZURE_TEMPLATE, AZURE_PARAMETERS];
    const language = isParameterFile(document) ? parameters : template;
    // It fails if the document has been closed meanwhile.
    vscode.languages.setTextDocumentLanguage(document, language).then(undefined, () => undefined);
  }

  const assignAll = () => vscode.workspace.textDocuments.forEach(assign);
  assignAll();
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(assign),
    vscode.workspace.onDidCloseTextDocument((document) => {
      // A change of language is announced as a close too.
      if (document.isClosed) owners.delete(document.uri.toString());
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!owners.has(document.uri.toString())) return;
      clearTimeout(pause);
      pause = setTimeout(assignAll, TYPING_PAUSE_MS);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bicepvm")) assignAll();
    }),
    vscode.extensions.onDidChange(assignAll),
    { dispose: () => clearTimeout(pause) },
  );
}
