// Shows the tests of `*.test.bicep` files in the Test Explorer, and runs them.

import * as vscode from "vscode";
import { saveAllIn } from "./documents";
import { run } from "./processes";
import type { Program } from "./program";
import type { Server } from "./server";

const PAUSE_MS = 300;
const FILES = "**/*.test.bicep";

/** One of those that `bicepvm test --format json` prints. `line` counts from 1. */
interface Result {
  name: string;
  line: number;
  status: "passed" | "failed" | "unknown";
  message: string;
}

export function exploreTests(program: Program, server: Server): vscode.Disposable {
  const controller = vscode.tests.createTestController("bicepvm", "bicepvm");
  const folders = new Map<string, string>();
  let pause: NodeJS.Timeout | undefined;

  async function discover(): Promise<void> {
    const files = await server.askQuietly("tests", {});
    if (!files) return;
    const items = files.map(({ uri, folder, tests }) => {
      const place = vscode.Uri.parse(uri);
      const file =
        controller.items.get(uri) ??
        controller.createTestItem(uri, vscode.workspace.asRelativePath(place), place);
      folders.set(uri, folder);
      const children = new Map<string, vscode.TestItem>();
      for (const { name, range } of tests) {
        const item = file.children.get(name) ?? controller.createTestItem(name, name, place);
        item.range = new vscode.Range(
          range.start.line,
          range.start.character,
          range.end.line,
          range.end.character,
        );
        children.set(name, item);
      }
      file.children.replace([...children.values()]);
      return file;
    });
    controller.items.replace(items);
  }

  function discoverSoon(): void {
    clearTimeout(pause);
    pause = setTimeout(discover, PAUSE_MS);
  }

  async function runAll(
    request: vscode.TestRunRequest,
    cancelled: vscode.CancellationToken,
  ): Promise<void> {
    const command = program.find();
    if (!command) return;
    const testRun = controller.createTestRun(request);
    const stop = new AbortController();
    cancelled.onCancellationRequested(() => stop.abort());
    try {
      await runChosen(command, request, testRun, stop.signal);
    } finally {
      testRun.end();
    }
  }

  async function runChosen(
    command: string,
    request: vscode.TestRunRequest,
    testRun: vscode.TestRun,
    signal: AbortSignal,
  ): Promise<void> {
    const isWanted = (item: vscode.TestItem) => {
      const isIn = (items?: readonly vscode.TestItem[]) =>
        items?.some((each) => each === item || each === item.parent);
      return (isIn(request.include) ?? true) && !isIn(request.exclude);
    };
    for (const [id, file] of controller.items) {
      const wanted = [...file.children].map(([, each]) => each).filter(isWanted);
      const cwd = folders.get(id)!;
      if (wanted.length === 0 || signal.aborted || !(await saveAllIn(cwd))) continue;
      wanted.forEach((each) => testRun.started(each));
      const ended = await run(command, ["test", file.uri!.fsPath, "--format", "json"], {
        cwd,
        signal,
      });
      if (signal.aborted) return;
      const results: Result[] = ended.stdout ? JSON.parse(ended.stdout).results : [];
      // A result that is no test's is that of a file which could not be run.
      const fault = ended.stdout
        ? results.find((each) => !file.children.get(each.name))?.message
        : ended.stderr;
      for (const item of wanted) {
        if (fault === undefined)
          record(
            testRun,
            item,
            results.find((each) => each.name === item.id),
          );
        else testRun.errored(item, new vscode.TestMessage(fault));
      }
    }
  }

  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, runAll, true);
  controller.refreshHandler = discover;
  controller.resolveHandler = async () => {
    const hasTests = (await vscode.workspace.findFiles(FILES, undefined, 1)).length > 0;
    if (hasTests && vscode.workspace.isTrusted) server.startIfNeeded({ evenWithoutOpenFile: true });
    await discover();
  };
  const watcher = vscode.workspace.createFileSystemWatcher(FILES);
  return vscode.Disposable.from(
    controller,
    watcher,
    watcher.onDidCreate(discoverSoon),
    watcher.onDidChange(discoverSoon),
    watcher.onDidDelete(discoverSoon),
    server.onDidChange(discoverSoon),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.fileName.endsWith(".test.bicep") && discoverSoon(),
    ),
    { dispose: () => clearTimeout(pause) },
  );
}

/** A test that only feeds assertions has no result unless it fails. */
function record(testRun: vscode.TestRun, item: vscode.TestItem, result: Result | undefined): void {
  const said = `${result?.status ?? "passed"}  ${item.label}\n${result?.message ?? ""}`.trimEnd();
  testRun.appendOutput(`${said}\n`.replaceAll("\n", "\r\n"));
  if (result === undefined || result.status === "passed") return testRun.passed(item);
  const message = new vscode.TestMessage(result.message);
  message.location = new vscode.Location(item.uri!, new vscode.Position(result.line - 1, 0));
  if (result.status === "failed") testRun.failed(item, message);
  else testRun.errored(item, message);
}
