import { type Child, h, show } from "../dom";
import { messages } from "../parts/messages";
import { Palette } from "../parts/palette";
import { Task } from "../parts/task";
import { badge, grounds } from "../parts/verdict";
import type { Catalogue, Draft, Reply, Transport, Verdict } from "../protocol";
import { trimmed } from "./draft";
import { DraftForm } from "./form";

/** If the verdict takes more milliseconds than this, the sentence is asked for alone. */
const patience = 100;
const twoFrames = 34;

export interface Outcome {
  sentence: string;
  formula: string;
  isBranching: boolean;
  result?: Verdict["result"];
}

export interface WizardOptions {
  /** It is edited in place. */
  draft?: Draft;
  onEdit?: () => void;
  /** Told of each verdict, and before a slow one of its sentence. What it returns is shown beside the verdict. */
  onOutcome?: (outcome: Outcome) => Child;
}

export function newDraft(): Draft {
  return { pattern: "can occur", slots: {} };
}

/** The conditions stand out, at any depth. */
function sentenceOf(text: string): HTMLElement {
  const open = [h("span")];
  for (const part of text.replaceAll("} {", "}, {").split(/([{}])/)) {
    const inner = part === "{" ? h("span", { class: "filled" }) : undefined;
    if (inner || part !== "}") open.at(-1)?.append(inner ?? part);
    if (inner) open.push(inner);
    else if (part === "}" && open.length > 1) open.pop();
  }
  return h("p", { class: "sentence" }, open[0]);
}

/** Builds a sentence from the catalogue, and checks it at each change. It needs only an element and a transport. */
export class Wizard {
  readonly task: Task;
  private readonly draft: Draft;
  private readonly composing: Task;
  private readonly describing: Task;
  private readonly palette = new Palette(() => this.form?.activeSlot());
  private readonly editor = h("div");
  private readonly wording = h("div", { class: "wording" });
  private readonly verdict = h("div", { class: "bar verdict", "aria-live": "polite" });
  private readonly details = h("div", { class: "details" });
  private readonly loaded: Promise<void>;
  private catalogue?: Catalogue;
  private form?: DraftForm;
  private waiting?: number;

  constructor(
    element: HTMLElement,
    private readonly transport: Transport,
    private readonly options: WizardOptions = {},
  ) {
    this.draft = options.draft ?? newDraft();
    [this.task, this.composing, this.describing] = [new Task(transport), new Task(transport), new Task(transport)];
    const outcome = h("div", { class: "card outcome" }, this.wording, this.verdict);
    show(
      element,
      h("div", { class: "wizard" }, this.editor, this.palette.element, outcome, this.task.element, this.details),
    );
    this.loaded = this.load();
  }

  /** To be called at first, and whenever the model has changed. */
  async refresh(): Promise<void> {
    this.forgetVerdict();
    await this.loaded;
    const description = await this.describing.run({ ask: "describe" });
    if (!description) return;
    if (description.conditions) this.palette.offer(description);
    await this.update();
  }

  /** The verdict on show is no longer that of the sentence and the model. */
  forgetVerdict(): void {
    clearTimeout(this.waiting);
    for (const task of [this.task, this.composing]) task.abandon();
    for (const part of [this.verdict, this.details]) part.setAttribute("aria-busy", "true");
  }

  private async load(): Promise<void> {
    const reply = await this.transport({ ask: "catalogue" });
    if (reply.patterns && reply.scopes) {
      this.catalogue = { patterns: reply.patterns, scopes: reply.scopes };
      this.form = new DraftForm(this.draft, this.catalogue, () => {
        this.options.onEdit?.();
        void this.update();
      });
    }
    show(this.editor, messages(reply), this.form?.element);
  }

  private async update(): Promise<void> {
    if (!this.catalogue) return;
    this.forgetVerdict();
    const draft = trimmed(this.draft, this.catalogue);
    const isBranching = this.catalogue.patterns.some((form) => form.name === draft.pattern && form.branching);
    const compose = async () => {
      const composed = await this.composing.run({ ask: "compose", draft });
      return composed && this.word(composed, isBranching);
    };
    this.waiting = window.setTimeout(
      () => void compose().then((each) => each && this.options.onOutcome?.(each)),
      patience,
    );
    const reply = await this.task.run({ ask: "wizard", draft });
    if (!reply) return;
    clearTimeout(this.waiting);
    this.composing.abandon();
    // A model with an error gives no sentence.
    const outcome = reply.sentence === undefined ? await compose() : this.word(reply, isBranching);
    if (outcome) this.conclude(reply, outcome);
  }

  private word({ sentence = "", formula = "", dense_formula: dense }: Reply<"compose">, isBranching: boolean): Outcome {
    const line = (logic: string, text: string) =>
      h("p", { class: "formula" }, h("span", { class: "muted" }, logic), h("code", {}, text));
    show(
      this.wording,
      sentence && [sentenceOf(sentence), dense && line("MTL", dense)],
      formula && formula !== dense && line(isBranching ? "CTL" : dense ? "LTL, in steps" : "LTL", formula),
    );
    return { sentence, formula, isBranching };
  }

  private conclude(reply: Reply<"wizard">, outcome: Outcome): void {
    const verdict = reply.properties?.[0];
    const result = verdict?.result ?? (reply.errors.length > 0 ? "error" : reply.stopped ? "unknown" : undefined);
    show(
      this.verdict,
      result ? badge({ result }) : h("span", { class: "muted" }, "Fill each slot to see the verdict."),
      this.options.onOutcome?.({ ...outcome, result }),
    );
    this.verdict.removeAttribute("aria-busy");
    // A long run takes a while to lay out, so the verdict is painted first.
    this.waiting = window.setTimeout(() => {
      show(this.details, messages(reply), verdict && grounds(verdict, this.transport));
      this.details.removeAttribute("aria-busy");
    }, twoFrames);
  }
}
