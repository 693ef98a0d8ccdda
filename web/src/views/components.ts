import { button, checkbox, type Child, counted, field, form, h, roving, show } from "../dom";
import { note } from "../parts/messages";
import { conditionButtons } from "../parts/palette";
import { Picture } from "../parts/picture";
import { Task } from "../parts/task";
import { statesText } from "../parts/verdict";
import type { Component, Cut } from "../protocol";
import { Answer } from "./answer";
import type { Context, View } from "./view";

const structuralCuts = {
  INIT: "initial states",
  DEAD: "dead ends",
  SCC: "cycles",
  HULL: "hull",
  ATTRACTORS: "attractors",
  BASINS: "basins",
  ENTRY: "entries",
  EXIT: "exits",
};

/** A partition of the states, refined and coarsened by hand. */
export class ComponentsView implements View {
  readonly isLive = true;
  readonly task: Task;
  readonly element: HTMLElement;
  private readonly answer = new Answer(this.isLive);
  private readonly heading = h("span", { class: "target", "aria-live": "polite" });
  private readonly choices = h("div", { class: "palette" });
  private readonly remarks = h("div");
  private readonly list = h("div", { class: "components" });
  private readonly merge = button("Merge", () => void this.cut(""));
  private readonly undo = button("Undo", () => void this.adopt(this.context.sheet.cuts.slice(0, -1)));
  private readonly reset = button("Reset", () => void this.adopt([]));
  private readonly chosen = new Set<number>();
  private components: Component[] = [];
  private picture?: Picture;

  constructor(private readonly context: Context) {
    this.task = new Task(context.transport);
    const formula = field("", () => undefined, {
      class: "condition",
      placeholder: "a formula",
      "aria-label": "Split by",
    });
    const split = () => {
      if (formula.value.trim()) void this.cut(formula.value.trim());
    };
    const buttons = [h("button", { class: "primary" }, "Split"), this.merge, this.undo, this.reset];
    const bar = form(split, { class: "bar" }, this.heading, formula, buttons);
    this.element = h(
      "div",
      { class: "view fills" },
      bar,
      this.choices,
      this.remarks,
      this.task.element,
      this.answer.element,
    );
  }

  outdate(): void {
    this.answer.outdate();
  }

  async refresh(): Promise<void> {
    const cut = (by: string) => void this.cut(by);
    const structural = Object.entries(structuralCuts).map(([by, name]) =>
      button(name, cut.bind(null, by), { title: by }),
    );
    show(
      this.choices,
      conditionButtons(this.context.description, cut),
      roving(h("div", { class: "connectives", role: "toolbar", "aria-label": "Parts of the graph" }, structural)),
    );
    await this.adopt(this.context.sheet.cuts);
  }

  private cut(by: string): Promise<void> {
    return this.adopt([...this.context.sheet.cuts, { by, components: [...this.chosen] }], true);
  }

  /** A new cut that fails leaves the graph as it was. */
  private async adopt(cuts: Cut[], isNew = false): Promise<void> {
    if (!isNew) this.answer.expect();
    const reply = await this.task.run({ ask: "components", cuts });
    if (!reply) return;
    const nodes = reply.components?.nodes;
    const splitsNothing = isNew && nodes?.length === this.components.length;
    show(
      this.remarks,
      this.context.report(reply),
      reply.reason && note(`Stopped: ${reply.reason}.`, "warning"),
      splitsNothing && note("That splits nothing."),
    );
    if (isNew && (!nodes || splitsNothing)) return;
    this.context.sheet.cuts = cuts;
    this.context.keep();
    this.components = nodes ?? [];
    this.chosen.clear();
    this.picture = reply.svg ? new Picture(reply.svg, "components", true) : undefined;
    if (this.picture) {
      this.picture.onPick = (name, event) => {
        if (/^c\d/.test(name)) this.pick(Number(name.slice(1)), event.shiftKey || event.ctrlKey || event.metaKey);
      };
    }
    this.answer.expect();
    this.answer.show(nodes && [this.picture?.element, this.list]);
    this.showChoice();
  }

  private pick(number: number, adds: boolean): void {
    const wasChosen = this.chosen.delete(number);
    if (!adds) this.chosen.clear();
    if (!wasChosen) this.chosen.add(number);
    this.showChoice();
  }

  private showChoice(): void {
    const numbers = [...this.chosen].map((number) => `#${number}`).join(", ");
    this.heading.textContent = `Split ${numbers || "all"} by`;
    this.merge.disabled = this.chosen.size < 2;
    this.undo.disabled = this.reset.disabled = this.context.sheet.cuts.length === 0;
    for (const [name, node] of this.picture?.nodes ?? [])
      node.classList.toggle("chosen", this.chosen.has(Number(name.slice(1))));
    const row = ({ number, states, initial, dead, cycle }: Component): Child =>
      checkbox(
        [
          h("b", {}, `#${number}`),
          h("span", { class: "text" }, statesText(states)),
          Object.entries({ initial, "dead end": dead, cycle }).map(
            ([name, on]) => on && h("span", { class: "badge" }, name),
          ),
        ],
        this.chosen.has(number),
        this.pick.bind(this, number, true),
        String(number),
      );
    const advice = `${counted(this.components.length, "component")}. Click one to split it alone; with Shift, choose several.`;
    show(this.list, h("p", { class: "muted" }, advice), this.components.map(row));
  }
}
