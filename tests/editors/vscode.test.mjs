import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { eventually, EXTENSION, folderWith, ROOT } from "./support.mjs";
import { LAUNCHER, Workbench } from "./workbench.mjs";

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
  code.photographEach();

  test("a diagnostic, and completion inside a device's settings", async () => {
    await code.open("main.bicep");
    await code.language(OURS);
    await code.errors(1);
    await code.goTo(12, 7);
    await code.page.keyboard.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row", "address");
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

  test("a secret that What-If asks for is typed into a password box", async () => {
    await code.open("secret.bicep");
    await code.language(OURS);
    await code.command("bicepvm: What-If");
    await code.page.locator(".quick-input-box input[type=password]").waitFor();
    await code.answer("password", "made-up-4711");
    await code.report("No changes");
    assert.equal(await code.page.getByText("made-up-4711").count(), 0);
  });

  test("what-if of a file whose name a shell would misread", async () => {
    await code.open(SHELL_NAME);
    await code.language(OURS);
    await code.command("bicepvm: What-If");
    await code.report("will be created");
  });

  test("an explanation opens rendered", async () => {
    await code.open("main.bicep");
    await code.command("View: Close Editors in Other Groups");
    await code.goTo(9, 25);
    await code.command("Show or Focus Hover");
    await code.click(".monaco-hover a", "BCP057");
    await code.webview.getByRole("heading", { name: "BCP057" }).waitFor();
  });

  test("a server that cannot start gives one message, with its cause", async () => {
    const broken = "#!/bin/sh\necho \"ModuleNotFoundError: No module named 'pygls'\" >&2\nexit 1\n";
    fs.writeFileSync(`${workspace}/.venv/bin/bicepvm`, broken);
    await code.command("bicepvm: Restart Language Server");
    await code.see(".notification-list-item", "No module named 'pygls'");
    await code.see(".statusbar-item", "bicepvm is not running");
    await code.command("Notifications: Show Notifications");
    const shown = await code.page
      .locator(".notifications-center .notification-list-item .codicon-error")
      .count();
    assert.equal(shown, 1);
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
  code.photographEach();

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
