import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { eventually, EXTENSION, folderWith, ROOT } from "./support.mjs";
import { Workbench } from "./workbench.mjs";

const OURS = "DataStream Bicep";
const DEVICE = `resource director 'VirtualMetric/directors@2026-09-27' existing = {
  name: 'edge'
}

resource firewalls 'VirtualMetric/devices@2026-09-27' = {
  name: 'firewalls'
  properties: {
    type: 'syslog'
    relations: [{ id: directr.id, type: 'director' }]
    properties: {
      port: 1514
      
    }
  }
}
`;
const LIBRARY = fs.readFileSync(path.join(ROOT, "docs/examples/library.bicep"), "utf8");
const AZURE = "resource disk 'Microsoft.Compute/disks@2024-03-02' = {\n  name: 'a'\n}\n";
const ASKS = `@secure()\nparam password string\n\n@secure()\noutput copy string = password\n`;
const TYPING = `resource fw 'VirtualMetric/devices@2026-09-27' = {
  name: 'fw'
  properties: {
    type: 
  }
}
`;
const SHELL_NAME = "a b;$(c).bicep";
// The real bicepvm, in a workspace's virtualenv, leaving a mark when it is run.
const LAUNCHER = `#!/bin/sh\ntouch "$0.ran"\nexec '${process.env.BICEPVM}' "$@"\n`;

/** Keeps a picture of each test's end, to look at after a failure. */
function photograph(code) {
  afterEach((t) => code.page?.screenshot({ path: `${ROOT}/.editors/screens/${t.name}.png` }));
}

describe("alone, in a trusted workspace", () => {
  const code = new Workbench();
  const workspace = folderWith({
    ".venv/bin/bicepvm": LAUNCHER,
    "main.bicep": DEVICE,
    "wide.bicep": "var port = 1\r\noutput o array = ['é😀日本', prot]\r\n",
    "empty.bicep": "",
    "secret.bicep": ASKS,
    "typing.bicep": TYPING,
    [SHELL_NAME]: LIBRARY,
  });
  before(() => code.start(workspace, { trusted: true }));
  after(() => code.stop());
  photograph(code);

  test("a diagnostic, and completion inside a device's settings", async () => {
    await code.open("main.bicep");
    await code.language(OURS);
    await code.errors(1);
    await code.goTo(12, 7);
    await code.page.keyboard.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row", "address");
    if (process.env.SCREENSHOT) {
      await code.page.keyboard.press("Escape");
      await code.goTo(1, 1);
      await code.page.keyboard.press("F8");
      await code.see(".marker-widget", "BCP057");
      await code.goTo(12, 7);
      await code.page.keyboard.press("Control+Space");
      await code.see(".suggest-widget .monaco-list-row", "address");
      await code.page.locator(".part.editor").screenshot({ path: process.env.SCREENSHOT });
    }
    await code.page.keyboard.press("Escape");
  });

  test("hover", async () => {
    await code.goTo(11, 8);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", /port.*int/s);
    await code.page.keyboard.press("Escape");
  });

  test("a quick fix lands right after non-ASCII text", async () => {
    await code.open("wide.bicep");
    await code.see('.monaco-editor[data-uri$="wide.bicep"] .squiggly-error');
    await code.goTo(2, 30);
    await code.page.keyboard.press("Control+.");
    await code.see(".action-widget .monaco-list-row.focused", "port");
    await code.page.keyboard.press("Enter");
    await code.see(".view-line", /日本',\sport\]/);
    await code.page.keyboard.press("Control+S");
    const fixed = "var port = 1\r\noutput o array = ['é😀日本', port]\r\n";
    await eventually(() => assert.equal(fs.readFileSync(`${workspace}/wide.bicep`, "utf8"), fixed));
  });

  test("an empty file is ours until it turns out to be Azure's", async () => {
    await code.command("View: Close All Editors");
    await code.open("empty.bicep");
    await code.language(OURS);
    await code.page.keyboard.insertText("var a = missing\n");
    await code.see('.monaco-editor[data-uri$="empty.bicep"] .squiggly-error');
    await code.page.keyboard.insertText("var b = resourceGroup().name");
    await code.language("bicep");
    await code.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  });

  test("a value's completion offers no whole declaration, and a line's start does", async () => {
    await code.open("typing.bicep");
    await code.language(OURS);
    await code.goTo(4, 11);
    await code.page.keyboard.type("sys", { delay: 50 });
    await code.see(".suggest-widget .monaco-list-row.focused", "syslog");
    await code.page.keyboard.press("Enter");
    await code.see(".view-line", /^\s*type:\s'syslog'$/);
    await code.goTo(7, 1);
    await code.page.keyboard.type("sys", { delay: 50 });
    await code.see(".suggest-widget .monaco-list-row", "syslog listener");
    await code.page.keyboard.press("Escape");
    await code.command("File: Revert File");
  });

  test("a secret that What-If asks for is typed into its terminal", async () => {
    await code.open("secret.bicep");
    await code.language(OURS);
    await code.command("bicepvm: What-If");
    await code.see(".xterm-rows", /hidden\sas\syou\stype/);
    await code.page.keyboard.type("made-up-4711\n");
    await code.see(".xterm-rows", /No\schanges/);
    assert.equal(await code.page.getByText("made-up-4711").count(), 0);
  });

  test("what-if of a file whose name a shell would misread", async () => {
    await code.open(SHELL_NAME);
    await code.language(OURS);
    await code.command("bicepvm: What-If");
    await code.see(".xterm-rows", /4\sto\screate/);
  });

  test("the graph leads to a resource's line", async () => {
    await code.command("View: Toggle Panel Visibility");
    await code.command("bicepvm: Show Dependency Graph");
    const graph = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await graph.getByRole("link", { name: "sudo::owner" }).waitFor();
    assert.equal(await graph.locator("polyline").count(), 3);
    await graph.getByRole("link", { name: "sudoLine" }).press("Enter");
    const line = LIBRARY.split("\n").findIndex((each) => each.startsWith("resource sudoLine")) + 1;
    await code.see('[id="status.editor.selection"]', `Ln ${line},`);
  });

  test("says how to install a missing bicepvm", async () => {
    fs.rmSync(`${workspace}/.venv`, { recursive: true });
    await code.command("bicepvm: Restart Language Server");
    await code.see(".notification-list-item", "pip install");
  });
});

/** Has the identity and the languages of Microsoft's extension, which cannot be had offline. */
function microsoftStandIn() {
  const languages = [
    { id: "bicep", aliases: ["Azure Bicep"], extensions: [".bicep"] },
    { id: "bicep-params", aliases: ["Azure Parameters"], extensions: [".bicepparam"] },
  ];
  const manifest = { publisher: "ms-azuretools", name: "vscode-bicep", version: "0.0.1" };
  Object.assign(manifest, { engines: { vscode: "^1.91.0" }, contributes: { languages } });
  const cwd = folderWith({ "package.json": JSON.stringify(manifest) });
  const options = ["--no-dependencies", "--allow-missing-repository", "--skip-license"];
  const vsce = path.join(EXTENSION, "node_modules/.bin/vsce");
  execFileSync(vsce, ["package", ...options, "--out", "x.vsix"], { cwd, stdio: "ignore" });
  return path.join(cwd, "x.vsix");
}

describe("beside another Bicep extension, in an untrusted workspace", () => {
  const code = new Workbench();
  const workspace = folderWith({
    ".venv/bin/bicepvm": LAUNCHER,
    ".vscode/settings.json": JSON.stringify({ "bicepvm.include": ["listed.bicep"] }),
    "azure.bicep": AZURE,
    "azure.bicepparam": "using 'azure.bicep'\n",
    "empty.bicep": "",
    "listed.bicep": "",
    "main.bicep": DEVICE,
    "main.bicepparam": "using 'main.bicep'\n",
    "estate/bicepvm.toml": "",
    "estate/new.bicep": "",
  });
  before(() => code.start(workspace, { trusted: false, extensions: [microsoftStandIn()] }));
  after(() => code.stop());
  photograph(code);

  test("each file gets its own language", async () => {
    await code.page.getByRole("treeitem", { name: "estate" }).click();
    for (const [name, language] of [
      ["main.bicepparam", `${OURS} Parameters`],
      ["azure.bicepparam", "Azure Parameters"],
      ["main.bicep", OURS],
      ["azure.bicep", "Azure Bicep"],
      ["new.bicep", OURS],
      ["empty.bicep", "Azure Bicep"],
      ["listed.bicep", OURS],
    ]) {
      await code.open(name);
      await code.language(language);
    }
  });

  test("a file becomes ours with its first resource", async () => {
    await code.open("empty.bicep");
    await code.page.keyboard.insertText("resource a 'VirtualMetric/");
    await code.language(OURS);
  });

  test("nothing is run", async () => {
    await code.command("bicepvm: What-If");
    await code.see(".notification-list-item", "only in a workspace that you trust");
    assert.deepEqual(fs.readdirSync(`${workspace}/.venv/bin`), ["bicepvm"]);
  });

  test("the server starts once the workspace is trusted", async () => {
    await code.command("Workspaces: Manage Workspace Trust");
    await code.see(".workspace-trust-editor .monaco-button", "Trust");
    await code.page.keyboard.press("Control+Enter");
    await eventually(() => assert.ok(fs.existsSync(`${workspace}/.venv/bin/bicepvm.ran`)));
  });
});
