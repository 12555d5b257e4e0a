// Finds the bicepvm command.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const IS_WINDOWS = process.platform === "win32";
export const SCRIPTS = IS_WINDOWS ? "Scripts" : "bin";

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function candidates(setting: string, folders: string[], searchPath: string): string[] {
  // A relative entry of PATH would run whatever lies in the current folder.
  const searched = searchPath.split(path.delimiter).filter((each) => path.isAbsolute(each));
  if (!setting) {
    const environments = folders.flatMap((folder) =>
      [".venv", "venv"].map((name) => path.join(folder, name, SCRIPTS)),
    );
    return [...environments, ...searched].map((folder) => path.join(folder, "bicepvm"));
  }
  const written = setting.replace(/^~(?=[\\/])/, os.homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(written)) return [written];
  return (/[\\/]/.test(written) ? folders : searched).map((each) => path.join(each, written));
}

/** A setting that names nothing is not passed over: the user wants that bicepvm and no other. */
export function locate(setting: string, folders: string[], searchPath: string): string | undefined {
  return candidates(setting, folders, searchPath)
    .map((each) => (IS_WINDOWS && !path.extname(each) ? `${each}.exe` : each))
    .find(isProgram);
}
