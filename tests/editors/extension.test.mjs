// The parts of the extension that need no VS Code.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { folderWith, require, source } from "./support.mjs";

const { ownerByReuse, ownerByText, usedTemplate } = source("signs");
const { locate } = source("locate");
const { draw } = source("drawing");

test("whose file it is", () => {
  for (const [text, owner] of [
    ["resource a 'VirtualMetric/", "datastream"],
    ["module m 'm.bicep' = {}\r\nresource a 'virtualmetric/devices@1' = {}", "datastream"],
    ["resource a 'Microsoft.Web/sites@1' = { name: 'VirtualMetric/x' }", "azure"],
    ["/*\nresource a 'VirtualMetric/devices@1'\n*/\nmodule m 'br:m:1' = {}", "azure"],
    ["var a = 'http://${resourceGroup().name}'", "azure"],
    ["@export()\ntype t = int", undefined],
    ["module m 'm.bicep' = {}", undefined],
    ["targetScope = 'subscription'", "azure"],
    ["using 'br:registry/module:1'", "azure"],
    ["// resourceGroup()\nvar a = '''\nmodule b\n'''", undefined],
    ["targetScope = 'tenant'\nvar a = {\n  module: 1\n}", undefined],
    ["", undefined],
  ]) {
    assert.equal(ownerByText(text), owner, text);
  }
  assert.equal(ownerByReuse("module m 'm.bicep' = {}"), "azure");
  assert.equal(ownerByReuse("var a = {\n  module: 1\n}"), undefined);
  assert.equal(usedTemplate("// using 'a.bicep'\nusing '../b.bicep'"), "../b.bicep");
});

test("the setting comes first, then the virtualenv, then PATH", () => {
  const top = folderWith({
    "work/.venv/bin/bicepvm": "#!",
    "work/tools/vm": "#!",
    "bin/bicepvm": "#!",
    "plain/bicepvm": "not a program",
  });
  const [work, search] = [[`${top}/work`], `${top}/plain:${top}/bin`];
  assert.equal(locate("${workspaceFolder}/tools/vm", work, search), `${top}/work/tools/vm`);
  assert.equal(locate("bicepvm", work, search), `${top}/bin/bicepvm`);
  assert.equal(locate(`${top}/missing`, work, search), undefined);
  assert.equal(locate("", work, search), `${top}/work/.venv/bin/bicepvm`);
  assert.equal(locate("", [], search), `${top}/bin/bicepvm`);
  process.chdir(`${top}/bin`);
  assert.equal(locate("", [], ".:"), undefined);
});

test("any symbol can be drawn", () => {
  const rest = { noun: "device", names: [], kinds: ["<b>"], modules: ["a[]", "<b>"], isLoop: true };
  const boxes = ["constructor", "__proto__"].map((id) => ({ id, symbol: id, ...rest }));
  const arrows = [{ from: "constructor", to: "__proto__", isFlow: true, route: "<b>" }];
  const svg = draw({ boxes, arrows });
  assert.match(svg, /__proto__.*device \(loop\)/);
  assert.doesNotMatch(svg, /NaN|undefined|<b>/);
});

test("the extension has bicepvm's version", () => {
  const version = execFileSync(process.env.BICEPVM, ["--version"], { encoding: "utf8" });
  assert.equal(version.trim(), `bicepvm ${require("./package.json").version}`);
});
