/** The JSON that quia answers with. docs/workbench.md and docs/files.md describe it. */

export interface Diagnostic {
  file?: string;
  line?: number;
  column?: number;
  message: string;
  hint?: string;
}

export interface Messages {
  errors: Diagnostic[];
  warnings: Diagnostic[];
  stopped?: string;
}

export type Value = boolean | number | string;

export interface Step {
  state: Record<string, Value>;
  inputs?: Record<string, Value>;
  event?: string;
  tags?: string[];
  delay?: string;
  edges?: { process: string; from: string; to: string; guard?: string; sync?: string; update?: string }[];
  marks?: string[];
  notes?: string[];
}

export interface Trace {
  steps: Step[];
  processes?: string[];
  loop?: number;
  end?: "waits" | "stuck" | "zeno" | "loop";
}

export interface StateSet {
  count: string;
  description: string;
  exact: boolean;
}

export interface Evidence {
  step: number;
  claim: string;
  explanation?: string;
  states?: StateSet;
  trace?: Trace;
  evidence?: Evidence[];
}

export interface Verdict {
  name?: string;
  instance?: string;
  text: string;
  result: "holds" | "fails" | "value" | "unknown" | "error";
  value?: string;
  reason?: string;
  story?: string;
  trace?: Trace;
  evidence?: Evidence[];
}

export interface Form {
  name: string;
  words: string;
  branching: boolean;
  slots: { letter: string; least: number; optional: boolean; repeats: boolean }[];
  bound: "" | "window" | "period" | "duration" | "count";
}

export interface Catalogue {
  patterns: Form[];
  scopes: Form[];
}

export interface Draft {
  pattern: string;
  scope?: number;
  slots: Record<string, (string | Draft)[]>;
  low?: number;
  high?: number;
  count?: number;
}

export interface Composition {
  sentence: string;
  formula: string;
  dense_formula?: string;
  complete: boolean;
}

export interface Description {
  kind: "variables" | "graph" | "timed";
  conditions: { name: string; description: string; texts: string[] }[];
}

export interface Cause {
  events: string[];
  words?: string;
  deciding: number[];
  from?: StateSet;
  witness: Trace;
}

export interface Explanation {
  properties: Verdict[];
  causes: Cause[];
  provisos: { unless: string[]; undone_by: string[] }[];
  incomplete: string;
  notes: string[];
  already: StateSet;
  run: Trace;
  exits: string[];
  necessary: string[];
  removals: { sets: string[][]; complete: boolean };
  vacuous: string[];
  svg: string;
}

export interface StateGraph {
  nodes: { label: string; initial: boolean; dead: boolean; cut: boolean }[];
  edges: [from: number, to: number, events: string][];
}

export interface Cut {
  /** Empty to merge. */
  by: string;
  components: number[];
}

export interface Component {
  number: number;
  states: StateSet;
  constants: string;
  initial: boolean;
  dead: boolean;
  cycle: boolean;
}

export interface Subject {
  formula?: string;
  properties?: string[];
  stored?: string[];
}

/** For each kind of request, its fields and those of its reply. */
interface Exchanges {
  catalogue: [object, Catalogue];
  compose: [{ draft: Draft }, Composition];
  describe: [{ requirements?: string }, Description];
  wizard: [{ draft: Draft }, Composition & { properties: Verdict[] }];
  check: [{ requirements: string; witness: boolean }, { properties: Verdict[]; stored: number; dead_end: Trace }];
  why: [Subject, Explanation];
  graph: [{ formula: string; depth?: number }, StateGraph & { satisfies: (0 | 1)[]; svg: string }];
  components: [{ cuts: Cut[] }, { components: { nodes: Component[] }; reason: string; svg: string }];
  simulate: [{ choices: number[] }, { trace: Trace; options: string[]; more: boolean }];
  draw: [{ trace: Trace; title: string }, { svg: string }];
}

export type Ask = keyof Exchanges;
export type Request<A extends Ask> = { ask: A } & Exchanges[A][0];
/** An error or a limit may leave any field out. */
export type Reply<A extends Ask> = Messages & Partial<Exchanges[A][1]>;

export interface Watch {
  /** Set once the reply is of no more use. */
  signal?: AbortSignal;
  /** `stop` ends the work early, and the reply then holds what was found. */
  onProgress?: (activity: string, stop: () => void) => void;
}

/** It never rejects: a failure to get through is an error in the reply. */
export type Transport = <A extends Ask>(request: Request<A>, watch?: Watch) => Promise<Reply<A>>;
