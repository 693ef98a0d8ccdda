import { button, type Child, counted, field, form, h, roving, show } from "../dom";
import { Picture } from "../parts/picture";
import { Task } from "../parts/task";
import type { Reply, StateGraph } from "../protocol";
import { Answer } from "./answer";
import { type Colours, DottedDrawing, type Drawing, LabelledDrawing } from "./drawings";
import type { Context, View } from "./view";

const mostMovesListed = 40;

/** The same for equal graphs, in whatever order their states were found. */
function fingerprint({ nodes, edges }: StateGraph): string {
  const steps = edges.map(([from, to, events]) => JSON.stringify([nodes[from]?.label, nodes[to]?.label, events]));
  return [...nodes.map((node) => JSON.stringify(node)).sort(), ...steps.sort()].join();
}

/** The states and steps, coloured by a formula; or a timed model's automata. */
export class GraphView implements View {
  readonly isLive = true;
  readonly task: Task;
  readonly element: HTMLElement;
  private readonly answer = new Answer(this.isLive);
  private readonly formula: HTMLInputElement;
  private readonly bar: HTMLElement;
  private readonly inspector = h("div", { class: "card inspector" });
  private drawn?: { graph: StateGraph; fingerprint: string; drawing: Drawing; chosen: number };
  private colours: Colours;

  constructor(private readonly context: Context) {
    const { sheet } = context;
    this.task = new Task(context.transport);
    const write = (text: string) => {
      sheet.colouring = text;
      context.keep();
    };
    const setDepth = (text: string) => {
      sheet.depth = /^\d+$/.test(text) ? Number(text) : undefined;
      context.keep();
    };
    this.formula = field("", write, { class: "condition", placeholder: "a condition, a CTL formula or a sentence" });
    this.bar = form(
      () => void this.refresh(),
      { class: "bar" },
      h("label", { class: "wide" }, "Colour by", this.formula),
      h(
        "label",
        {},
        "Depth",
        field(sheet.depth?.toString() ?? "", setDepth, { type: "number", min: 0, placeholder: "∞" }),
      ),
      h("button", { class: "primary" }, "Draw"),
    );
    this.element = h("div", { class: "view fills" }, this.bar, this.task.element, this.answer.element);
  }

  outdate(): void {
    this.answer.outdate();
  }

  async refresh(): Promise<void> {
    const { colouring, depth } = this.context.sheet;
    if (this.formula.value !== colouring) this.formula.value = colouring;
    this.bar.hidden = this.context.description.kind === "timed";
    this.answer.expect();
    const reply = await this.task.run({ ask: "graph", formula: colouring.trim(), depth });
    if (!reply) return;
    const { nodes, edges, svg } = reply;
    this.answer.show(
      this.context.report(reply),
      nodes && edges
        ? this.draw({ nodes, edges }, reply, colouring)
        : svg && new Picture(svg, "automata", true).element,
    );
  }

  /** A graph that is on show already keeps its place, and only changes colour. */
  private draw(found: StateGraph, { svg, satisfies }: Reply<"graph">, formula: string): Child {
    const print = fingerprint(found);
    if (this.drawn?.fingerprint !== print) {
      this.drawn?.drawing.destroy();
      const pick = this.inspect.bind(this);
      const made = svg ? new LabelledDrawing(svg, pick) : new DottedDrawing(found, pick);
      this.drawn = { graph: found, fingerprint: print, drawing: made, chosen: 0 };
    }
    const { graph, drawing, chosen } = this.drawn;
    const satisfying = new Set(found.nodes.filter((_, state) => satisfies?.[state]).map((node) => node.label));
    this.colours = satisfies && graph.nodes.map((node) => satisfying.has(node.label));
    drawing.colour(this.colours);
    this.inspect(chosen);
    const yes = this.colours?.filter(Boolean).length ?? 0;
    const key = (shade: string, ...text: Child[]) => h("span", { class: `key ${shade}` }, text);
    return [
      h(
        "p",
        { class: "bar legend", role: "status" },
        h("span", {}, `${counted(graph.nodes.length, "state")}, ${counted(graph.edges.length, "edge")}`),
        graph.nodes.some((node) => node.cut) && h("span", { class: "muted" }, "and more beyond this depth"),
        this.colours && [
          key("yes", `${yes.toLocaleString("en")} with `, h("code", {}, formula)),
          key("no", `${(graph.nodes.length - yes).toLocaleString("en")} without`),
        ],
        !svg && h("span", { class: "muted" }, "◆ initial  ■ dead end"),
      ),
      drawing.element,
      this.inspector,
    ];
  }

  private inspect(state: number): void {
    const node = this.drawn?.graph.nodes[state];
    this.inspector.hidden = !node;
    if (!this.drawn || !node) return;
    const { graph, drawing } = this.drawn;
    this.drawn.chosen = state;
    drawing.select(state);
    const before = new Set(node.label.split(", "));
    const move = ([, to, events]: StateGraph["edges"][number]) => {
      const changes = graph.nodes[to]?.label.split(", ").filter((setting) => !before.has(setting));
      const label = [events && h("b", {}, `${events} `), changes?.length ? changes.join(", ") : "no change"];
      return button(label, this.inspect.bind(this, to));
    };
    const tag = (text: string, kind = "") => h("span", { class: `badge ${kind}` }, text);
    const hadFocus = this.inspector.contains(document.activeElement);
    const moves = graph.edges
      .filter(([from]) => from === state)
      .slice(0, mostMovesListed)
      .map(move);
    const starts = graph.nodes.flatMap((each, index) => (each.initial ? index : []));
    const start = (node.initial ? starts.find((each) => each > state) : undefined) ?? starts[0] ?? 0;
    const way = node.initial ? "Next initial state" : "Back to the start";
    const home = button(way, this.inspect.bind(this, start), { class: "link" });
    show(
      this.inspector,
      h(
        "p",
        { class: "bar", "aria-live": "polite" },
        this.colours && (this.colours[state] ? tag("holds", "holds") : tag("fails", "unknown")),
        h("code", { class: "text" }, node.label),
        node.initial && tag("initial"),
        node.dead && tag("dead end"),
        start !== state && home,
      ),
      roving(h("div", { class: "chips moves", role: "toolbar", "aria-label": "Steps from this state" }, moves)),
    );
    if (hadFocus) (moves[0] ?? home).focus();
  }
}
