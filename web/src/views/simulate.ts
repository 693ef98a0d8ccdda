import { button, h, roving } from "../dom";
import { note } from "../parts/messages";
import { Task } from "../parts/task";
import { TraceView } from "../parts/trace";
import { Answer } from "./answer";
import type { Context, View } from "./view";

/** A run that the user builds by choosing each event. */
export class SimulateView implements View {
  readonly isLive = true;
  readonly task: Task;
  readonly element: HTMLElement;
  private readonly answer = new Answer(this.isLive);
  private readonly random = button("At random", () => {
    this.choose(Math.floor(Math.random() * this.optionCount));
  });
  private readonly undo = button("Undo", () => void this.follow(this.context.sheet.choices.slice(0, -1)));
  private readonly restart = button("Start again", () => void this.follow([]));
  /** Zero while those on show are out of date. */
  private optionCount = 0;
  /** One if there is only one initial state, which is then no choice. */
  private forced = 0;

  constructor(private readonly context: Context) {
    this.task = new Task(context.transport);
    const bar = h("div", { class: "bar" }, this.random, this.undo, this.restart);
    this.element = h("div", { class: "view" }, bar, this.task.element, this.answer.element);
  }

  outdate(): void {
    this.optionCount = 0;
    this.answer.outdate();
  }

  refresh(): Promise<void> {
    return this.follow(this.context.sheet.choices);
  }

  private choose(option: number): void {
    if (option < this.optionCount) void this.follow([...this.context.sheet.choices, option]);
  }

  private async follow(choices: number[]): Promise<void> {
    this.context.sheet.choices = choices;
    this.context.keep();
    this.optionCount = 0;
    this.answer.expect();
    const reply = await this.task.run({ ask: "simulate", choices });
    if (!reply) return;
    const { trace, options = [] } = reply;
    if (choices.length === 0) this.forced = options.length === 1 ? 1 : 0;
    if (choices.length < this.forced) return this.follow([0]);
    const hadFocus = this.answer.element.contains(document.activeElement);
    const buttons = options.map((text, option) => button(text || "no change", this.choose.bind(this, option)));
    this.optionCount = options.length;
    this.random.disabled = options.length === 0;
    this.undo.disabled = this.restart.disabled = choices.length <= this.forced;
    const heading = choices.length === 0 ? "Choose the initial state" : "Choose the next event";
    this.answer.show(
      this.context.report(reply),
      options.length > 0 && [
        h("h3", {}, heading),
        roving(h("div", { class: "options", role: "toolbar", "aria-label": heading }, buttons)),
      ],
      trace &&
        options.length === 0 &&
        note(choices.length > 0 ? "No step is possible: this is a dead end." : "There is no initial state."),
      reply.more && note(`Only the first ${options.length} are listed.`),
      trace !== undefined &&
        trace.steps.length > 0 && [
          h("h3", {}, "The run so far"),
          new TraceView(trace, this.context.transport, { title: "A simulation" }).element,
        ],
    );
    if (hadFocus) (buttons[0] ?? this.undo).focus();
  }
}
