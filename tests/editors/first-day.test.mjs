// From an empty folder, and no bicepvm, to a deployment: by keys, completions and commands alone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { eventually, folderWith } from "./support.mjs";
import { spaced, Workbench } from "./workbench.mjs";

const PYTHON = fs.realpathSync(path.join(path.dirname(process.env.BICEPVM), "python"));

describe("a new user", () => {
  const code = new Workbench();
  const cwd = folderWith({});
  const bicepvm = (...args) => execFileSync(process.env.BICEPVM, args, { cwd, encoding: "utf8" });
  const nextDeclaration = () => code.type("<Escape><Escape><Control+End><Enter><Enter>");
  before(() =>
    code.start(cwd, {
      trusted: true,
      programs: [folderWith({ python3: `#!/bin/sh\nexec '${PYTHON}' "$@"\n` })],
    }),
  );
  after(() => code.stop());
  code.photographEach();

  test("has a walkthrough", async () => {
    await code.see(".explorer-viewlet");
    await code.command("Welcome: Open Walkthrough");
    await code.click(".quick-input-list .monaco-list-row", "Get started with bicepvm");
    await code.see(".getting-started-step", "Preview and deploy");
  });

  test("installs bicepvm with one click", async () => {
    await code.command("File: New File");
    await code.see(".explorer-viewlet input");
    await code.type("main.bicep<Enter>");
    await code.click(".notification-list-item .monaco-button", "Install");
    await code.page
      .locator(".statusbar-item", { hasText: "No environment" })
      .waitFor({ timeout: 600_000 });
  });

  test("types a director and a device", async () => {
    await code.open("main.bicep");
    await code.complete("director", "resource director");
    await code.type("<Tab>edge");
    await nextDeclaration();
    await code.complete("syslog", "syslog device");
    await code.type("firewall");
    await code.see(".view-line", spaced("id: director.id"));
  });

  test("types a pipeline", async () => {
    await nextDeclaration();
    await code.complete("pipeline", "resource pipeline");
    await code.type("<Tab>parse<Tab>- ");
    await code.see(".suggest-widget.visible");
    await code.complete("grok", "grok");
    await code.type("message<Tab>");
    await code.complete("%{IPV4", "IPV4");
    await code.type(
      ":source.ip}<Escape><End><Enter><Backspace><Backspace><Backspace>- lowercase:<Escape><Enter>",
    );
    await code.complete("fie", "field");
    await code.type("message<Escape>");
  });

  test("types a target and a route", async () => {
    await nextDeclaration();
    await code.complete("sent", "sentinel target");
    await nextDeclaration();
    await code.complete("route", "quick route");
    await code.see(".view-line", spaced("name: '${device.name}/${target.name}'"));
    await code.type("<Escape><Escape><Control+End><ArrowUp><ArrowUp><End><Enter>");
    await code.complete("pipe", "pipelineId");
    await code.complete("", "pipeline.id");
  });

  test("deploys it, and has no diagnostic", async () => {
    await code.command("bicepvm: Deploy");
    await code.see(".quick-input-title", "The value of");
    const text = fs.readFileSync(`${cwd}/main.bicep`, "utf8");
    const names = [...text.matchAll(/^param (\w+)/gm)].map((each) => each[1]);
    for (const name of names) await code.answer(name, `made-up-${names.indexOf(name)}`);
    await code.see(".monaco-dialog-box", /Deploy to the sandbox.*5 to create/s);
    await code.click(".monaco-dialog-box .monaco-button", "Deploy");
    await code.report("succeeded: 5 created");
    await code.see('[id="status.problems"][aria-label^="No Problems"]');
    assert.match(bicepvm("check", "--info"), /no problems/i);
    await eventually(() =>
      assert.match(
        bicepvm("export", "--all"),
        /name: 'parse'[^]*- lowercase:\n {6,}field: message/,
      ),
    );
  });
});
