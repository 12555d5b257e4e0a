import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXTENSION = path.join(ROOT, "editors/vscode");
/** Loads one of the extension's packages. */
export const require = createRequire(path.join(EXTENSION, "package.json"));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "bicepvm-editors-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** A new folder that holds these files. Those that begin with #! can be run. */
export function folderWith(files) {
  const folder = fs.mkdtempSync(path.join(scratch, "t"));
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

/** One of the extension's modules that do not need VS Code. */
export function source(name) {
  const outfile = path.join(scratch, `${name}.cjs`);
  const entryPoints = [path.join(EXTENSION, `src/${name}.ts`)];
  require("esbuild").buildSync({ entryPoints, outfile, bundle: true, platform: "node" });
  return require(outfile);
}

/** Repeats an attempt until it no longer throws. */
export async function eventually(attempt) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}
