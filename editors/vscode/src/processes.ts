// Runs a program. No shell reads its arguments.

import { spawn } from "node:child_process";

export interface Ended {
  code: number;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  /** Added to the editor's own environment. Secrets go here, and never into an argument. */
  variables?: Record<string, string>;
  /** Gets both streams, as they come. */
  onText?: (text: string) => void;
  signal?: AbortSignal;
}

export function run(command: string, args: string[], options: RunOptions = {}): Promise<Ended> {
  const env = { ...process.env, ...options.variables };
  const child = spawn(command, args, { cwd: options.cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const ended = { code: 1, stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      ended[name] += text;
      options.onText?.(text);
    });
  }
  options.signal?.addEventListener("abort", () => child.kill("SIGINT"));
  child.on("error", (error) => (ended.stderr += error.message));
  return new Promise((resolve) =>
    child.on("close", (code) => resolve({ ...ended, code: code ?? 1 })),
  );
}

/** Where Python and pip say what went wrong. */
export function lastLine(text: string): string {
  return text.trim().split("\n").at(-1)?.trim() ?? "";
}
