import { button, checkbox, type Child, counted, disclosure, h, show, signButton } from "../dom";
import type { Step, Trace, Transport, Value } from "../protocol";
import { messages, withCode } from "./messages";
import { Picture } from "./picture";

const columnsShown = 24;
const rowsShown = 16;

const endings = {
  stuck: "The run ends here: no step is possible.",
  waits: "From here the run waits for ever.",
  zeno: "The loop takes a bounded time in all.",
  loop: "Time passes without bound in the loop.",
};

export interface TraceOptions {
  title: string;
  /** The steps whose events decide that the effect comes. */
  deciding?: number[];
}

function valueAt(step: Step | undefined, name: string): Value | undefined {
  for (const values of [step?.state, step?.inputs]) if (values && Object.hasOwn(values, name)) return values[name];
  return undefined;
}

function eventOf(step: Step): string {
  return step.tags?.length ? step.tags.join(", ") : (step.event ?? (step.delay === undefined ? "" : "time passes"));
}

/** A run as a table with a column for each step, to walk through. It starts at the last. */
export class TraceView {
  readonly element: HTMLElement;
  private readonly table = h("div", { class: "steps" });
  private readonly caption = h("div", { class: "caption", "aria-live": "polite" });
  private readonly slider: HTMLInputElement;
  private readonly last: number;
  private readonly names: string[];
  private rows: string[];
  private current = 0;

  constructor(
    private readonly trace: Trace,
    transport: Transport,
    private readonly options: TraceOptions,
  ) {
    this.last = trace.steps.length - 1;
    this.names = Object.keys({ ...trace.steps[0]?.state, ...trace.steps[1]?.inputs });
    const telling = this.names.length <= rowsShown ? this.names : this.tellingNames();
    this.rows = telling;
    this.slider = h("input", { type: "range", min: 0, max: this.last, "aria-label": "Step" });
    this.slider.addEventListener("input", () => {
      this.go(this.slider.valueAsNumber);
    });
    const move = (by: number) => () => {
      this.go(this.current + by);
    };
    const showAll = (all: boolean) => {
      this.rows = all ? this.names : telling;
      this.go(this.current);
    };
    const drawn = () => {
      const place = h("div");
      const draw = async () => {
        const reply = await transport({ ask: "draw", trace, title: options.title });
        show(place, messages(reply), reply.svg && new Picture(reply.svg, "run").element);
      };
      // The delay keeps Graphviz from competing with the drawing of the verdict.
      setTimeout(() => void draw(), 50);
      return place;
    };
    this.element = h(
      "div",
      { class: "trace" },
      h(
        "div",
        { class: "bar" },
        this.last > 0 && [
          signButton("‹", "Previous step", move(-1)),
          this.slider,
          signButton("›", "Next step", move(1)),
        ],
        this.last > 0 && h("span", { class: "muted" }, counted(this.last, "step")),
        telling.length < this.names.length && checkbox(`all ${this.names.length} variables`, false, showAll),
      ),
      this.table,
      this.caption,
      disclosure(trace.processes ? "Timeline" : "Picture", drawn, { open: Boolean(trace.processes) && this.last > 0 }),
    );
    this.go(this.last);
    requestAnimationFrame(() => {
      this.reveal();
    });
  }

  /** Those that are to blame, and then those that change. */
  private tellingNames(): string[] {
    const { steps } = this.trace;
    const changes = (name: string) => steps.some((step) => valueAt(step, name) !== valueAt(steps[0], name));
    const chosen = new Set([
      ...steps.flatMap((step) => step.marks ?? []),
      ...this.names.filter(changes),
      ...this.names,
    ]);
    const kept = new Set([...chosen].slice(0, rowsShown));
    return this.names.filter((name) => kept.has(name));
  }

  private go(step: number): void {
    this.current = Math.min(Math.max(step, 0), this.last);
    this.slider.valueAsNumber = this.current;
    show(this.table, this.tabulated());
    show(this.caption, this.told());
    this.reveal();
  }

  private reveal(): void {
    const cell = this.table.querySelector<HTMLElement>("th.current");
    if (cell) this.table.scrollLeft = cell.offsetLeft + cell.offsetWidth / 2 - this.table.clientWidth / 2;
  }

  private tabulated(): HTMLElement {
    const { steps, loop } = this.trace;
    const first = Math.max(0, Math.min(this.current - columnsShown / 2, steps.length - columnsShown));
    const columns = steps.slice(first, first + columnsShown).map((step, offset) => ({ step, index: first + offset }));
    const cell = (tag: "td" | "th", index: number, classes: Record<string, boolean | undefined>, content: Child) => {
      const made = h(tag, {}, content);
      for (const [name, on] of Object.entries({ ...classes, current: index === this.current }))
        if (on) made.classList.add(name);
      made.addEventListener("click", () => {
        this.go(index);
      });
      return made;
    };
    const row = (name: string, kind: string, cellOf: (step: Step, index: number) => HTMLElement) =>
      h(
        "tr",
        { class: kind },
        h("th", { scope: "row" }, name),
        columns.map(({ step, index }) => cellOf(step, index)),
      );
    const valueCell = (name: string) => (step: Step, index: number) => {
      const value = valueAt(step, name);
      const classes = {
        changed: index === 0 || value !== valueAt(steps[index - 1], name),
        marked: step.marks?.includes(name),
        on: value === true,
        off: value === false,
      };
      return cell("td", index, classes, value !== undefined && h("span", {}, String(value)));
    };
    const decides = (index: number) => this.options.deciding?.includes(index);
    return h(
      "table",
      {},
      row("step", "head", (step, index) =>
        cell("th", index, { loop: loop !== undefined && index >= loop, noted: "notes" in step }, String(index)),
      ),
      this.trace.processes && row("delay", "head", (step, index) => cell("td", index, {}, step.delay)),
      steps.some(eventOf) &&
        row("event", "head events", (step, index) =>
          cell("td", index, { marked: decides(index) }, eventOf(step) && h("span", {}, eventOf(step))),
        ),
      this.rows.map((name) => row(name, "", valueCell(name))),
    );
  }

  private told(): Child {
    const { steps, loop, end } = this.trace;
    const step = steps[this.current];
    if (!step) return undefined;
    const settings = (names: string[]) => names.map((name) => `${name} = ${String(valueAt(step, name))}`).join(", ");
    const changed = Object.keys(step.state).filter((name) => step.state[name] !== steps[this.current - 1]?.state[name]);
    const line = (kind: string, ...content: Child[]) => h("p", { class: kind }, content);
    const isLast = this.current === this.last;
    return [
      line(
        "",
        h("b", {}, `Step ${this.current}`),
        this.current === 0
          ? " is the start."
          : [
              eventOf(step) && `: ${eventOf(step)}`,
              " ",
              h("code", { class: "changes" }, settings(changed.slice(0, rowsShown))),
            ],
      ),
      step.edges?.map(({ process, guard, sync, update }) => {
        const labels = [guard && `guard ${guard}`, sync && `sync ${sync}`, update && `assign ${update}`].filter(
          Boolean,
        );
        return labels.length > 0 && line("muted", `${process}: `, h("code", {}, labels.join("; ")));
      }),
      this.options.deciding?.includes(this.current) &&
        line("blame", "This event decides: it shuts a way out, or makes the effect certain."),
      step.marks && line("blame", "To blame here: ", h("code", {}, settings(step.marks))),
      step.notes?.map((each) => line("blame", withCode(each, true))),
      isLast &&
        loop !== undefined &&
        line(
          "",
          "The run repeats for ever from ",
          button(`step ${loop}`, this.go.bind(this, loop), { class: "link" }),
          ".",
        ),
      isLast && end && line("", endings[end]),
    ];
  }
}
