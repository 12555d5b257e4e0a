// Makes a private Python environment for the wheel that the extension carries.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { SCRIPTS } from "./locate";
import { lastLine, run } from "./processes";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

export class PrivateEnvironment {
  private readonly wheel: string;
  private readonly folder: string;

  constructor(
    carried: string,
    private readonly storage: string,
  ) {
    this.wheel = path.join(
      carried,
      fs.readdirSync(carried).find((each) => each.endsWith(".whl"))!,
    );
    // So that a new extension never runs the wheel of an old one.
    const digest = createHash("sha256").update(fs.readFileSync(this.wheel)).digest("hex");
    this.folder = path.join(storage, digest.slice(0, 12));
  }

  /** Where its `bicepvm` is, once it is installed. */
  get scripts(): string {
    return path.join(this.folder, SCRIPTS);
  }

  /** Throws an error that names the cause. */
  async install(log: (text: string) => void): Promise<void> {
    const python = await this.python();
    const pip = ["-m", "pip", "install", "--disable-pip-version-check", this.wheel];
    for (const [command, args] of [
      [python, ["-m", "venv", "--clear", this.folder]],
      [path.join(this.scripts, "python"), pip],
    ] as const) {
      const ended = await run(command, [...args], { cwd: this.storage, onText: log });
      if (ended.code !== 0) {
        fs.rmSync(this.folder, { recursive: true, force: true });
        throw new Error(
          `python ${args[0]} ${args[1]} failed: ${lastLine(ended.stderr || ended.stdout)}`,
        );
      }
    }
  }

  private async python(): Promise<string> {
    // Windows looks in the current folder first, which must not be a workspace.
    fs.mkdirSync(this.storage, { recursive: true });
    for (const each of PYTHONS) {
      if ((await run(each, ["-c", IS_NEW_ENOUGH], { cwd: this.storage })).code === 0) return each;
    }
    throw new Error(
      "It needs Python 3.11 or later, and PATH has none. Install one, then try again.",
    );
  }
}
