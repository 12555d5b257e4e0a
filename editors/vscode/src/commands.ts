// The commands that run bicepvm on a file, in its own project and the chosen environment.

import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { fileFor, saveAllIn } from "./documents";
import type { Environments } from "./environments";
import { PIPELINE, TEMPLATE } from "./languages";
import { type Ended, run } from "./processes";
import type { Program } from "./program";
import type { Deployable, Project } from "./protocol";
import type { ReportLine, Reports } from "./reports";
import type { Server } from "./server";
import { askForToken, askForValues, type Given } from "./values";

/** What a command is run on. */
interface Subject {
  command: string;
  project: Project;
  deployables: Deployable[];
}

/** A subject with all its values. `args` begin with the file. */
interface Job extends Given {
  command: string;
  project: Project;
}

/** What `whatif --format editor` prints. */
interface Preview {
  tenant: string;
  hasChanges: boolean;
  summary: string;
  lines: ReportLine[];
}

export class Commands {
  private deployments = 0;
  private sample = "";

  constructor(
    private readonly program: Program,
    private readonly server: Server,
    private readonly environments: Environments,
    private readonly reports: Reports,
  ) {}

  async whatIf(clicked?: vscode.Uri): Promise<void> {
    const job = await this.tenantJob(clicked, { withSecrets: true });
    if (job) await this.preview(job, []);
  }

  /** Deploys by a saved plan, so that nothing is written but what the user has seen. */
  async deploy(clicked?: vscode.Uri): Promise<void> {
    const job = await this.tenantJob(clicked, { withSecrets: true });
    if (!job) return;
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), "bicepvm-"));
    try {
      const plan = path.join(folder, "plan.json");
      const preview = await this.preview(job, ["--out", plan]);
      if (preview && (await confirmed(job, preview))) await this.write(job, plan);
    } finally {
      await fs.rm(folder, { recursive: true, force: true });
    }
  }

  async drift(clicked?: vscode.Uri): Promise<void> {
    const job = await this.tenantJob(clicked, { withSecrets: false });
    if (job)
      await this.reports.show(titleOf("Drift", job), textOf(await execute("drift", job, [])));
  }

  async build(clicked?: vscode.Uri): Promise<void> {
    const subject = await this.subjectOf(await fileFor(clicked));
    const chosen = subject && (await oneOf(subject.deployables));
    if (!subject || !chosen) return;
    const ended = await execute("build", { ...subject, args: [chosen.file], variables: {} }, []);
    const name = path.parse(chosen.file).name;
    if (ended.code === 0) await this.reports.show(`${name}.built.bicep`, ended.stdout, TEMPLATE);
    else await this.reports.show(`Build ${name}`, textOf(ended));
  }

  /** Through its template where it has one, as only that knows what the pipeline calls. */
  async runPipeline(uri: string, position: object): Promise<void> {
    const document = await fileFor(vscode.Uri.parse(uri));
    const subject = await this.subjectOf(document, position);
    if (!document || !subject) return;
    const prompt = "A log line, or a whole event as JSON";
    const sample = await vscode.window.showInputBox({
      title: "Run the pipeline",
      prompt,
      value: this.sample,
    });
    if (!sample) return;
    this.sample = sample;
    const named = subject.deployables.filter((each) => each.pipelines.length > 0);
    let job: Job | undefined = { ...subject, args: [document.fileName], variables: {} };
    if (named.length > 0) {
      const chosen = await oneOf(named);
      job = chosen && (await withValues(subject, chosen, { withSecrets: false }));
      job?.args.push(`--pipeline=${chosen?.pipelines[0]}`);
    } else if (document.languageId !== PIPELINE) {
      job = undefined;
      void vscode.window.showErrorMessage(
        "This pipeline's name is not known. Choose an environment that gives it, or mend the errors.",
      );
    }
    const event = `${sample.trimStart().startsWith("{") ? "--event" : "--line"}=${sample}`;
    if (job) await this.reports.show("Pipeline run", textOf(await execute("run", job, [event])));
  }

  private async subjectOf(
    document: vscode.TextDocument | undefined,
    position?: object,
  ): Promise<Subject | undefined> {
    const command = document && this.program.find();
    if (!document || !command) return undefined;
    const uri = document.uri.toString();
    const project = await this.server.ask("project", { uri });
    if (!project || !(await saveAllIn(project.folder))) return undefined;
    const deployables = await this.server.ask("deployables", { uri, position });
    return deployables && { command, project, deployables };
  }

  private async tenantJob(clicked: vscode.Uri | undefined, needs: Needs): Promise<Job | undefined> {
    const document = await fileFor(clicked);
    let subject = await this.subjectOf(document);
    if (subject && subject.project.environments.length > 0 && !subject.project.environment) {
      subject = (await this.environments.pick(subject.project))
        ? await this.subjectOf(document)
        : undefined;
      if (subject && !subject.project.environment) {
        void vscode.window.showErrorMessage(
          "This parameter file belongs to other environments. Choose one that lists it.",
        );
        return undefined;
      }
    }
    const chosen = subject && (await oneOf(subject.deployables));
    const job = subject && chosen && (await withValues(subject, chosen, needs));
    const token = job && (await askForToken(job.project));
    return job && token && { ...job, variables: { ...job.variables, ...token } };
  }

  /** Shows the what-if. Returns it if a deployment would succeed. */
  private async preview(job: Job, more: string[]): Promise<Preview | undefined> {
    const ended = await execute("whatif", job, ["--format", "editor", ...more]);
    const preview: Preview | undefined = ended.stdout ? JSON.parse(ended.stdout) : undefined;
    await this.reports.show(titleOf("What-if", job), preview?.lines ?? ended.stderr);
    return ended.code === 0 ? preview : undefined;
  }

  private async write(job: Job, plan: string): Promise<void> {
    // Each has a report of its own, which may hold a key that is shown only once.
    const title = titleOf(`Deployment ${++this.deployments}`, job);
    const onText = await this.reports.begin(title);
    const ended = await execute("deploy", job, ["--plan", plan, "--yes"], onText);
    if (ended.code === 0) void vscode.window.showInformationMessage("The deployment succeeded.");
    else
      void vscode.window.showErrorMessage(
        "The deployment did not succeed. Its report says what was written.",
      );
  }
}

interface Needs {
  withSecrets: boolean;
}

async function oneOf(deployables: Deployable[]): Promise<Deployable | undefined> {
  if (deployables.length === 0)
    void vscode.window.showErrorMessage("No template that can be read uses this file.");
  if (deployables.length <= 1) return deployables[0];
  const items = deployables.map((each) => ({
    label: vscode.workspace.asRelativePath(each.file),
    each,
  }));
  return (
    await vscode.window.showQuickPick(items, { placeHolder: "Several templates use this file" })
  )?.each;
}

async function withValues(
  { command, project }: Subject,
  chosen: Deployable,
  needs: Needs,
): Promise<Job | undefined> {
  const given = await askForValues(
    chosen.missing.filter((each) => needs.withSecrets || !each.isSecret),
  );
  const environment = project.environment ? [`--env=${project.environment}`] : [];
  return (
    given && {
      command,
      project,
      variables: given.variables,
      args: [chosen.file, ...environment, ...given.args],
    }
  );
}

function execute(
  name: string,
  job: Job,
  more: string[],
  onText?: (text: string) => void,
): Thenable<Ended> {
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: `bicepvm ${name}`,
    cancellable: true,
  };
  return vscode.window.withProgress(progress, (_, cancelled) => {
    const stop = new AbortController();
    cancelled.onCancellationRequested(() => stop.abort());
    const options = {
      cwd: job.project.folder,
      variables: job.variables,
      onText,
      signal: stop.signal,
    };
    return run(job.command, [name, ...job.args, ...more], options);
  });
}

async function confirmed(job: Job, preview: Preview): Promise<boolean> {
  if (!preview.hasChanges) {
    void vscode.window.showInformationMessage(`There is nothing to deploy. ${preview.summary}`);
    return false;
  }
  const tenant = [job.project.environment, preview.tenant].filter(Boolean).join(", ");
  const options = { modal: true, detail: preview.summary };
  return (
    (await vscode.window.showWarningMessage(`Deploy to ${tenant}?`, options, "Deploy")) !==
    undefined
  );
}

function titleOf(what: string, job: Job): string {
  return `${what} (${job.project.environment ?? path.parse(job.args[0]).name})`;
}

function textOf({ stdout, stderr }: Ended): string {
  return [stderr, stdout].filter(Boolean).join("\n");
}
