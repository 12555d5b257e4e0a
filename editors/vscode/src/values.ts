// Asks for what a command lacks. Each answer travels in an environment variable, for one run.

import * as vscode from "vscode";
import type { Deployable, Project } from "./protocol";

export interface Given {
  args: string[];
  variables: Record<string, string>;
}

function input(title: string, prompt: string, password: boolean): Thenable<string | undefined> {
  const validateInput = (text: string) =>
    text ? undefined : "Type a value, or press Escape to stop.";
  return vscode.window.showInputBox({
    title,
    prompt,
    password,
    validateInput,
    ignoreFocusOut: true,
  });
}

/** Undefined if the user stops. */
export async function askForValues(missing: Deployable["missing"]): Promise<Given | undefined> {
  const given: Given = { args: [], variables: {} };
  for (const [index, { name, description, isSecret }] of missing.entries()) {
    // A prompt would make links of the template's text.
    const value = await input(
      `The value of ${name}`,
      description.replaceAll("](", "] ("),
      isSecret,
    );
    if (value === undefined) return undefined;
    given.variables[`BICEPVM_VALUE_${index}`] = value;
    given.args.push("--param-env", `${name}=BICEPVM_VALUE_${index}`);
  }
  return given;
}

/** The chosen environment's token, unless it needs none or the editor has it already. */
export async function askForToken(project: Project): Promise<Given["variables"] | undefined> {
  const chosen = project.environments.find((each) => each.name === project.environment);
  if (!chosen?.tokenVariable || process.env[chosen.tokenVariable]) return {};
  const token = await input(
    `The API token for ${chosen.url}`,
    `${chosen.tokenVariable} is not set.`,
    true,
  );
  return token === undefined ? undefined : { [chosen.tokenVariable]: token };
}
