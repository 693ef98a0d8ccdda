import { type Child, counted, disclosure, field, form, h } from "../dom";
import { note } from "../parts/messages";
import { Palette } from "../parts/palette";
import { Picture } from "../parts/picture";
import { Task } from "../parts/task";
import { TraceView } from "../parts/trace";
import { badge, grounds, statesText } from "../parts/verdict";
import type { Cause, Explanation } from "../protocol";
import { Answer } from "./answer";
import type { Context, View } from "./view";

const mostEventsInHeading = 16;

type Fact = [name: string, items: string[] | undefined, joint?: string];

function facts(...rows: Fact[]): HTMLElement {
  const row = ([name, items = [], joint]: Fact) => {
    const item = (text: string, index: number) => [
      index > 0 && joint && h("span", { class: "joint" }, joint),
      h("code", {}, text),
    ];
    return items.length > 0 && [h("dt", {}, name), h("dd", {}, items.map(item))];
  };
  return h("dl", { class: "facts" }, rows.map(row));
}

/** The few different stories behind an effect or a failure, as partial orders. */
export class CausesView implements View {
  readonly isLive = false;
  readonly task: Task;
  readonly element: HTMLElement;
  private readonly answer = new Answer(this.isLive);
  private readonly effect: HTMLInputElement;
  private readonly palette = new Palette(() => this.effect);

  constructor(private readonly context: Context) {
    this.task = new Task(context.transport);
    const write = (formula: string) => {
      context.sheet.subject = { formula };
      context.keep();
      this.outdate();
    };
    this.effect = field("", write, { class: "condition", placeholder: "a condition, such as a hazard" });
    const bar = form(
      () => void this.refresh(),
      { class: "bar" },
      h("label", { class: "wide" }, "Effect", this.effect),
      h("button", { class: "primary" }, "Find the causes"),
    );
    this.element = h("div", { class: "view" }, bar, this.palette.element, this.task.element, this.answer.element);
  }

  outdate(): void {
    this.answer.outdate();
  }

  async refresh(): Promise<void> {
    const { subject } = this.context.sheet;
    this.effect.value = subject.formula ?? "";
    this.palette.offer(this.context.description);
    this.answer.expect();
    if (!subject.formula?.trim() && !subject.properties && !subject.stored) {
      this.task.abandon();
      this.answer.show(note("Name an effect, or choose “Find the causes” on a property that fails."));
      return;
    }
    const reply = await this.task.run({ ask: "why", ...subject });
    if (reply) this.answer.show(this.context.report(reply), this.told(reply));
  }

  private told(told: Partial<Explanation>): Child {
    const { transport } = this.context;
    const { causes = [], vacuous, already, run, removals } = told;
    const verdict = told.properties?.[0];
    return [
      verdict && h("p", { class: "bar" }, badge(verdict), h("span", { class: "text" }, verdict.text)),
      verdict && causes.length === 0 && grounds(verdict, transport),
      vacuous?.length === 0 && !verdict?.story && !told.incomplete && note("No part of it was found not to matter."),
      told.notes?.map((each) => note(each)),
      told.incomplete && note(`The list is incomplete: ${told.incomplete}.`, "warning"),
      already && h("p", {}, "It holds from the start in ", statesText(already)),
      told.svg && new Picture(told.svg, "causes").element,
      facts(
        ["Does not matter", vacuous],
        ["In every cause", causes.length > 1 ? told.necessary : []],
        [
          "Unreachable without",
          removals?.sets.map((set) => set.join(" and ")).concat(removals.complete ? [] : "…"),
          "or",
        ],
        ["Exits never taken", told.exits],
      ),
      causes.map((cause, index) => this.cause(cause, index, told.provisos?.[index])),
      run && [h("h3", {}, "A run that reaches it"), new TraceView(run, transport, { title: "A run" }).element],
    ];
  }

  private cause(cause: Cause, index: number, provisos?: Explanation["provisos"][number]): HTMLElement {
    const title = `Cause ${index + 1}`;
    const chip = (name: string, place: number) =>
      h("code", { class: cause.deciding.includes(place) ? "marked" : "" }, name);
    const heading = [
      h("b", {}, title),
      h(
        "span",
        { class: "text run" },
        cause.events.slice(0, mostEventsInHeading).map(chip),
        cause.events.length > mostEventsInHeading && "…",
      ),
      cause.words && h("span", { class: "muted" }, counted(cause.words, "order")),
    ];
    const body = () => [
      cause.from && h("p", {}, "From ", statesText(cause.from)),
      facts(["Unless", provisos?.unless], ["Undone by", provisos?.undone_by]),
      new TraceView(cause.witness, this.context.transport, {
        title,
        deciding: cause.deciding.map((place) => place + 1),
      }).element,
    ];
    return disclosure(heading, body, { class: "card cause", open: index === 0 });
  }
}
