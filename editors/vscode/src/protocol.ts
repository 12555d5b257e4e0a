// The server's own requests, and what each answers. docs/editors.md describes them.

import type { Location, Range } from "vscode-languageclient";

export interface Project {
  folder: string;
  isPipeline: boolean;
  environment: string | null;
  environments: { name: string; url: string | null; tokenVariable: string | null }[];
}

export interface Deployable {
  file: string;
  missing: { name: string; description: string; isSecret: boolean }[];
  pipelines: string[];
}

export interface Box {
  id: string;
  symbol: string;
  noun: string;
  names: string[];
  kinds: string[];
  modules: string[];
  isLoop: boolean;
  location: Location;
}

export interface Graph {
  boxes: Box[];
  arrows: { from: string; to: string; isFlow: boolean; route: string }[];
}

export interface Answers {
  project: Project;
  deployables: Deployable[];
  graph: Graph | null;
  tests: { uri: string; folder: string; tests: { name: string; range: Range }[] }[];
  importYaml: string;
}
