import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith, ROOT } from "./support.mjs";

const NEOVIM = path.join(ROOT, "editors/neovim/bicepvm.lua");
const HELIX = path.join(ROOT, "editors/helix/languages.toml");

test("Neovim checks, completes and renames on a non-ASCII line", () => {
  const cwd = folderWith({
    "bicepvm.toml": "",
    "wide.bicep": "param port int\noutput o array = ['é😀日本', prot]\n",
    "wide.bicepparam": "using 'wide.bicep'\nparam port = 'text'\n",
  });
  const PATH = path.dirname(process.env.BICEPVM) + path.delimiter + process.env.PATH;
  const env = { ...process.env, PATH, XDG_STATE_HOME: cwd };
  const args = ["--clean", "--headless", "-n", "-l", `${ROOT}/tests/editors/neovim.lua`, NEOVIM];
  const ran = spawnSync(process.env.NVIM_BIN, args, { cwd, env, encoding: "utf8" });
  assert.equal(ran.status, 0, ran.stderr);
});

test("the manual shows the set-ups as they are", () => {
  const manual = fs.readFileSync(path.join(ROOT, "docs/editors.md"), "utf8");
  for (const file of [NEOVIM, HELIX]) assert.ok(manual.includes(fs.readFileSync(file, "utf8")), file);
});
