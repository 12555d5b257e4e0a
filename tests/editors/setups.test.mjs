import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { folderWith, ROOT } from "./support.mjs";

const NEOVIM = path.join(ROOT, "editors/neovim/bicepvm.lua");

test("Neovim checks, completes, renames on a non-ASCII line, and runs a pipeline", () => {
  const cwd = folderWith({
    "bicepvm.toml": '[env.dev]\nsandbox = "dev.db"\nparams = ["flow.bicepparam"]\n',
    "flow.bicep": `param name string
resource flow 'VirtualMetric/pipelines@2026-09-27' = {
  name: name
  properties: { content: 'processors: [{ uppercase: { field: message } }]' }
}
`,
    "flow.bicepparam": "using 'flow.bicep'\nparam name = 'shout'\n",
    "wide.bicep": "param port int\noutput o array = ['é😀日本', prot]\n",
    "wide.bicepparam": "using 'wide.bicep'\nparam port = 'text'\n",
  });
  const PATH = path.dirname(process.env.BICEPVM) + path.delimiter + process.env.PATH;
  const env = { ...process.env, PATH, XDG_STATE_HOME: cwd };
  const args = ["--clean", "--headless", "-n", "-l", `${ROOT}/tests/editors/neovim.lua`, NEOVIM];
  const ran = spawnSync(process.env.NVIM_BIN, args, { cwd, env, encoding: "utf8" });
  assert.equal(ran.status, 0, ran.stderr);
});
