// The day's work in a project: environments, pipelines, tests, the graph and refactorings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { after, before, describe, test } from "node:test";
import { eventually, folderWith } from "./support.mjs";
import { LAUNCHER, spaced, Workbench } from "./workbench.mjs";

describe("a project", () => {
  const code = new Workbench();
  const cwd = folderWith({ ".venv/bin/bicepvm": LAUNCHER });
  const read = (name) => fs.readFileSync(`${cwd}/${name}`, "utf8");
  const lineOf = (name, text) =>
    read(name)
      .split("\n")
      .findIndex((each) => each.includes(text)) + 1;
  const alone = async (name) => {
    await code.command("View: Close All Editor Groups");
    await code.open(name);
  };
  before(() => code.start(cwd, { trusted: true }));
  after(() => code.stop());
  code.photographEach();

  test("New Project", async () => {
    await code.see(".explorer-viewlet");
    await code.command("bicepvm: New Project");
    await code.see(".tab.active", "main.bicep");
    await code.see(".statusbar-item", "No environment");
  });

  test("the status bar chooses the environment of hints and hovers", async () => {
    await code.click(".statusbar-item", "No environment");
    await code.click(".quick-input-list .monaco-list-row", "dev");
    await code.see(".view-line", spaced("'dev-director' (in dev)"));
    await code.goTo(lineOf("main.bicep", "param prefix"), 8);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", /In dev \(chosen\): 'dev'/);
  });

  test("a what-if uses the environment's sandbox, and leads to declarations", async () => {
    execFileSync(process.env.BICEPVM, ["deploy", "main.bicep", "--env", "dev", "--yes"], { cwd });
    await code.command("bicepvm: What-If");
    await code.report("No changes");
    await code.goTo(lineOf("main.bicep", "= 5140"), 22);
    await code.type("<Backspace>1");
    await code.command("bicepvm: What-If");
    await code.click(
      '.monaco-editor[data-uri^="bicepvm-report"] .view-line',
      spaced("port: 5140 -> 5141"),
    );
    await code.type("<F12>");
    await code.see(".tab.active", "listener.bicep");
  });

  test("Drift and Build", async () => {
    await alone("main.bicep");
    await code.command("bicepvm: Drift");
    await code.report("5141");
    await code.command("bicepvm: Build");
    await code.report("listener__device");
  });

  test("the graph opens once, follows edits and keeps its last good picture", async () => {
    await alone("main.bicep");
    await code.command("bicepvm: Show Graph");
    await code.webview.getByRole("link", { name: "dev-syslog syslog device" }).waitFor();
    await code.command("bicepvm: Show Graph");
    await code.goTo(lineOf("main.bicep", "-console'"), 27);
    await code.type("2<Escape>");
    await code.webview.getByRole("link", { name: "dev-console2 console target" }).waitFor();
    await code.type("'");
    await code.webview.getByText("last good picture").waitFor();
    assert.equal(await code.webview.locator(".flow").count(), 2);
    assert.equal(await code.page.locator(".tab", { hasText: "Graph of" }).count(), 1);
    await code.command("File: Revert File");
    await code.webview.getByRole("link", { name: "dev-console console" }).waitFor();
    await code.webview.getByRole("link", { name: "dev-syslog" }).press("Enter");
    await code.see(".tab.active", "listener.bicep");
  });

  test("a pipeline's file indents, and runs a sample line", async () => {
    await code.page.getByRole("treeitem", { name: "pipelines" }).click();
    await alone("tag_events.yml");
    await code.language("DataStream Pipeline");
    await code.type(
      "<Control+End>  - grok:<Escape><Enter>field: message<Escape><Enter>patterns:<Escape><Enter>",
    );
    await code.type("- '%{IP:source.ip} %{WORD:event.action}<Escape>");
    await code.click(".codelens-decoration a", "Run on a sample line");
    await code.answer("Run the pipeline", "10.0.0.7 allow");
    await code.report('+ source.ip: "10.0.0.7"');
    assert.match(
      read("pipelines/tag_events.yml"),
      /- grok:\n {6}field: message\n {6}patterns:\n {8}- /,
    );
    if (process.env.SCREENSHOT) await picture(code, process.env.SCREENSHOT);
  });

  test("the Test Explorer shows a failure at its line", async () => {
    await alone("main.test.bicep");
    await code.see(".testing-run-glyph");
    await code.command("Test: Run All Tests");
    await code.see(".testing-run-glyph.codicon-testing-failed-icon");
    await code.see(".test-error-content-widget");
    await code.command("Testing: Focus on Test Explorer View");
    await code.see(".test-explorer .monaco-list-row", "main.test.bicep");
  });

  test("a configuration's mistake is at its place", async () => {
    await code.command("View: Show Explorer");
    await alone("bicepvm.toml");
    await code.goTo(2, 2);
    await code.type("<Delete><Escape>");
    await code.errors(1);
    await code.type("<F8>");
    await code.see(".marker-widget", "Did you mean 'enabled'?");
  });

  test("refactorings", async () => {
    await code.command("File: Revert File");
    await alone("main.bicep");
    const refactor = async (line, column, title) => {
      await code.goTo(lineOf("main.bicep", line), column);
      await code.command("Refactor...");
      await code.see(".action-widget .monaco-list-row", title);
      await code.page.keyboard.press("Enter");
    };
    await refactor("param prefix", 8, "Write a parameter file");
    await eventually(() => assert.match(read("main2.bicepparam"), /param prefix = ''/));
    await code.open("main.bicep");
    await refactor("'managed'", 14, "Extract a variable");
    await code.see(".view-line", spaced("var directorMode = 'managed'"));
    await code.page.evaluate(() =>
      navigator.clipboard.writeText("targets:\n  - name: copy\n    type: console\n"),
    );
    await code.type("<Control+End><Enter>");
    await code.command("bicepvm: Paste DataStream YAML as Template");
    await code.see(".view-line", spaced("name: 'copy'"));
  });
});

/** The README's. */
async function picture(code, path) {
  await code.goTo(3, 9);
  await code.command("Show or Focus Hover");
  await code.see(".monaco-hover", "takes");
  const { x, y, width } = await code.page.locator(".part.editor").boundingBox();
  await code.page.screenshot({ path, clip: { x, y, width, height: 300 } });
}
