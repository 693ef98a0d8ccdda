import { button, checkbox, type Child, disclosure, h } from "../dom";
import { note } from "../parts/messages";
import { Task } from "../parts/task";
import { TraceView } from "../parts/trace";
import { badge, grounds } from "../parts/verdict";
import type { Subject, Verdict } from "../protocol";
import { Answer } from "./answer";
import type { Context, View } from "./view";

function tally(verdicts: Verdict[]): Child {
  const counts = new Map<Verdict["result"], number>();
  for (const { result } of verdicts) counts.set(result, (counts.get(result) ?? 0) + 1);
  const words = { holds: "hold", fails: "fail", value: "computed", unknown: "unknown", error: "in error" };
  const parts = [...counts].map(
    ([result, count]) => `${count} ${count === 1 && result.endsWith("s") ? result : words[result]}`,
  );
  return h("p", { class: "tally", role: "status" }, parts.join(", "));
}

/** The verdicts on the model's own properties and on the requirements. */
export class CheckView implements View {
  readonly isLive = false;
  readonly task: Task;
  readonly element: HTMLElement;
  private readonly answer = new Answer(this.isLive);

  constructor(private readonly context: Context) {
    this.task = new Task(context.transport);
    const run = () => void this.refresh();
    const setWitness = (on: boolean) => {
      context.sheet.witness = on;
      context.keep();
      run();
    };
    const bar = h(
      "div",
      { class: "bar" },
      button("Check", run, { class: "primary", title: "Ctrl+Enter" }),
      checkbox("Show why a property holds, too", context.sheet.witness, setWitness),
    );
    this.element = h("div", { class: "view" }, bar, this.task.element, this.answer.element);
  }

  outdate(): void {
    this.answer.outdate();
  }

  async refresh(): Promise<void> {
    const { sheet, transport } = this.context;
    this.answer.expect();
    const reply = await this.task.run({ ask: "check", requirements: sheet.requirements, witness: sheet.witness });
    if (!reply) return;
    const { properties, stored = 0, dead_end: deadEnd } = reply;
    const firstFailure = properties?.findIndex((each) => each.result === "fails");
    const subject = (verdict: Verdict, index: number) =>
      index < stored ? { stored: [String(index + 1)] } : { properties: [verdict.text] };
    this.answer.show(
      this.context.report(reply),
      properties?.length === 0 &&
        note("There is nothing to check yet. Write a requirement, or build one in the wizard."),
      properties && tally(properties),
      properties?.map((each, index) => this.row(each, subject(each, index), index === firstFailure)),
      deadEnd &&
        disclosure("A run to a dead end", () => new TraceView(deadEnd, transport, { title: "A dead end" }).element),
    );
  }

  private row(verdict: Verdict, subject: Subject, open: boolean): HTMLElement {
    const { name, instance, result } = verdict;
    const heading = [
      badge(verdict),
      h("span", { class: "text" }, name && h("b", {}, `${name} `), verdict.text, instance && ` (in ${instance})`),
      result === "holds" && verdict.story && h("span", { class: "badge unknown" }, "vacuous"),
    ];
    const explain = this.context.explain.bind(this.context, subject);
    const body = () => [
      result === "error" && note(verdict.reason ?? "", "error"),
      grounds(verdict, this.context.transport),
      result === "fails" && button("Find the causes", explain),
      result === "holds" && button("Look for parts that do not matter", explain),
    ];
    return disclosure(heading, body, { class: "card property", open: open || result === "unknown" });
  }
}
