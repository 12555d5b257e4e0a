// Runs the packaged extension in code-server, which is VS Code, and drives it with Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach } from "node:test";
import { eventually, folderWith, require, ROOT } from "./support.mjs";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
};

// The real bicepvm, in a workspace's virtualenv, leaving a mark when it is run.
export const LAUNCHER = `#!/bin/sh\ntouch "$0.ran"\nexec '${process.env.BICEPVM}' "$@"\n`;

/** The editor draws a space as another character. */
export function spaced(text) {
  return new RegExp(text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "\\s"));
}

export class Workbench {
  async start(workspace, { trusted, extensions = [], programs = [] }) {
    const home = folderWith({ "data/User/settings.json": JSON.stringify(SETTINGS) });
    const command = fs.realpathSync(process.env.CODE_SERVER);
    const env = {
      ...process.env,
      // Its own Node.js comes first, and no bicepvm but the workspace's is found.
      PATH: [path.dirname(process.env.CODE_SERVER), ...programs, "/usr/bin", "/bin"].join(
        path.delimiter,
      ),
      XDG_CONFIG_HOME: `${home}/config`,
      XDG_DATA_HOME: `${home}/share`,
      EXTENSIONS_GALLERY: "{}",
    };
    const folders = ["--user-data-dir", `${home}/data`, "--extensions-dir", `${home}/extensions`];
    const packages = [path.join(ROOT, "dist/bicepvm.vsix"), ...extensions];
    const install = packages.flatMap((each) => ["--install-extension", each]);
    execFileSync(command, [...folders, ...install], { env, stdio: "pipe" });

    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"];
    options.push("--disable-update-check", "--disable-proxy");
    if (trusted) options.push("--disable-workspace-trust");
    const stdio = ["ignore", "pipe", "ignore"];
    this.server = spawn(command, [...folders, ...options], { env, stdio, detached: true });
    process.on("exit", () => this.endServer());
    let log = "";
    this.server.stdout.on("data", (data) => (log += data));
    this.browser = await require("playwright-core").chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const url = await eventually(
      () => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0] ?? assert.fail(log),
    );
    this.page = await this.browser.newPage({
      viewport: { width: 1280, height: 760 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
    await this.page.goto(`${url}/?folder=${workspace}`);
  }

  endServer() {
    // The wrapper does not exec, so its whole group is ended.
    if (this.server?.exitCode === null) process.kill(-this.server.pid, "SIGKILL");
    this.server = undefined;
  }

  async stop() {
    this.endServer();
    await this.browser?.close();
  }

  see(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  async open(name) {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).dblclick();
    await this.see(".tab.active", name);
    await this.see(`.monaco-editor.focused[data-uri$="${path.extname(name)}"]`);
  }

  language(name) {
    return this.see('[id="status.editor.mode"]', new RegExp(`^\\s*${name}\\s*$`));
  }

  /** Types as a person would. A key's name stands in angle brackets. */
  async type(keys) {
    for (const [, name, text] of keys.matchAll(/<([A-Z][\w+.]+)>|([^<]+)/g)) {
      if (name) await this.page.keyboard.press(name);
      else await this.page.keyboard.type(text, { delay: 40 });
    }
  }

  /** Types, waits for the list to put that row first, and takes it. */
  async complete(keys, row) {
    await this.type(keys);
    await this.see(".suggest-widget.visible .monaco-list-row.focused", row);
    await this.type("<Enter>");
  }

  async answer(title, text) {
    await this.see(".quick-input-title", title);
    await this.type(`${text}<Enter>`);
  }

  click(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().click();
  }

  /** A line of a command's report. */
  report(text) {
    return this.see('.monaco-editor[data-uri^="bicepvm-report"] .view-line', spaced(text));
  }

  get webview() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Keeps a picture of each test's end, to look at. */
  photographEach() {
    afterEach((t) => this.page?.screenshot({ path: `${ROOT}/.editors/screens/${t.name}.png` }));
  }

  async pick(typed, row) {
    // A list that is open does not learn of an extension that is still loading.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed);
      const found = this.page.locator(".quick-input-list .monaco-list-row", { hasText: row });
      await found
        .first()
        .click({ timeout: 3000 })
        .catch(async (error) => {
          await this.page.keyboard.press("Escape");
          throw error;
        });
    });
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  goTo(line, column) {
    return this.pick(`:${line}:${column}`, `line ${line}`);
  }

  errors(count) {
    return this.see(`[id="status.problems"][aria-label^="Errors: ${count}"]`);
  }
}
