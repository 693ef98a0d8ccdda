import { button, checkbox, type Child, disclosure, download, field, h, roving, show } from "./dom";
import { Editor } from "./editor";
import { post } from "./http";
import { messages } from "./parts/messages";
import { Task } from "./parts/task";
import type { Description, Diagnostic, Messages, Subject, Transport } from "./protocol";
import { CausesView } from "./views/causes";
import { CheckView } from "./views/check";
import { ComponentsView } from "./views/components";
import { GraphView } from "./views/graph";
import { SimulateView } from "./views/simulate";
import type { Context, View } from "./views/view";
import { WizardView } from "./views/wizard";
import { extensionOf, type Sheet, type Workspace } from "./workspace";

const viewClasses: Record<string, new (context: Context) => View> = {
  Check: CheckView,
  Wizard: WizardView,
  Causes: CausesView,
  Graph: GraphView,
  Components: ComponentsView,
  Simulate: SimulateView,
};
export const viewNames = Object.keys(viewClasses);

const typingPause = 200;

/** One sheet's editors and views. It lives on, with its checks running, while another sheet is in front. */
export class Desk implements Context {
  readonly source: HTMLElement;
  readonly results: HTMLElement;
  description: Partial<Description> = {};
  private readonly model: Editor;
  private readonly requirements: Editor;
  private readonly problems = h("div", { class: "problems", role: "log", "aria-label": "Problems" });
  private readonly tabs = h("div");
  private readonly panel = h("div", { class: "panel", role: "tabpanel" });
  private readonly views = new Map<string, View>();
  /** The views that must ask again before they are next shown. */
  private readonly due = new Set(viewNames);
  private readonly describing: Task;
  private described?: string;
  private typing?: number;

  constructor(
    readonly sheet: Sheet,
    private readonly workspace: Workspace,
    readonly keep: () => void,
  ) {
    this.describing = new Task(this.transport);
    this.model = new Editor(sheet.text, {
      file: sheet.name,
      label: "Model",
      language: extensionOf(sheet.name),
      hint: "Write a model, or open an example.",
      onChange: (text) => {
        sheet.text = text;
        this.changed(viewNames);
      },
    });
    this.requirements = new Editor(sheet.requirements, {
      file: "<requirements>",
      label: "Requirements",
      language: "requirements",
      hint: "One formula or sentence on each line.",
      onChange: (text) => {
        sheet.requirements = text;
        this.changed(["Check"]);
      },
    });
    const save = () => {
      download(`${sheet.name.replace(/\.[^.]*$/, "")}.txt`, `${sheet.requirements.trimEnd()}\n`, "text/plain");
      sheet.savedRequirements = sheet.requirements;
      keep();
    };
    const saving = button("Download", save, { class: "link", "aria-label": "Download the requirements" });
    this.source = h(
      "div",
      { class: "source" },
      h("div", { class: "editor model" }, this.model.element),
      this.loadOptions(),
      h("div", { class: "heading" }, h("h2", {}, "Requirements"), saving),
      h("div", { class: "editor requirements" }, this.requirements.element),
      this.problems,
    );
    this.results = h("div", { class: "results" }, this.tabs, this.panel);
  }

  readonly transport: Transport = (request, watch) =>
    post("ask", { ...request, model: this.workspace.modelOf(this.sheet) }, watch);

  get view(): View {
    const name = this.workspace.state.view;
    const view = this.views.get(name) ?? new (viewClasses[name] ?? CheckView)(this);
    this.views.set(name, view);
    return view;
  }

  /** Called as the sheet comes to the front. A file that it includes may have changed meanwhile. */
  async activate(): Promise<void> {
    if (this.described !== undefined && this.described !== this.signature()) this.outdate(viewNames);
    this.showView();
    await this.settle();
  }

  open(name: string): void {
    this.workspace.state.view = name;
    this.keep();
    this.showView();
    this.catchUp();
  }

  report(reply: Messages): Child {
    const visit = (each: Diagnostic) => this.model.visit(each) ?? this.requirements.visit(each);
    // Some errors in a model show only once it is checked.
    if (reply.errors.some(({ file }) => file === this.sheet.name)) this.model.mark(reply);
    return messages(reply, visit);
  }

  addRequirement(text: string): void {
    // Whole lines only: a longer requirement, or one that is commented out, is another.
    if (text && !`\n${this.sheet.requirements}\n`.includes(`\n${text}\n`)) this.requirements.appendLines(text);
  }

  explain(subject: Subject): void {
    this.sheet.subject = subject;
    this.due.add("Causes");
    this.open("Causes");
  }

  colour(formula: string): void {
    this.sheet.colouring = formula;
    this.due.add("Graph");
    this.open("Graph");
  }

  destroy(): void {
    clearTimeout(this.typing);
    for (const task of [this.describing, ...[...this.views.values()].map((view) => view.task)]) task.abandon();
    for (const editor of [this.model, this.requirements]) editor.destroy();
  }

  private signature(): string {
    return JSON.stringify(this.workspace.modelOf(this.sheet));
  }

  private showView(): void {
    const current = this.workspace.state.view;
    const tab = (name: string, index: number) =>
      button(name, this.open.bind(this, name), {
        role: "tab",
        "aria-selected": name === current,
        "data-key": name,
        title: `Alt+${index + 1}`,
      });
    show(this.tabs, roving(h("div", { class: "tabs", role: "tablist", "aria-label": "Views" }, viewNames.map(tab))));
    this.panel.setAttribute("aria-label", current);
    if (this.panel.firstChild !== this.view.element) show(this.panel, this.view.element);
    if (document.activeElement === document.body)
      this.tabs.querySelector<HTMLElement>('[aria-selected="true"]')?.focus({ preventScroll: true });
  }

  private catchUp(): void {
    if (this.described !== undefined && this.due.delete(this.workspace.state.view)) void this.view.refresh();
  }

  private outdate(names: string[]): void {
    for (const name of names) {
      const view = this.views.get(name);
      view?.outdate();
      if (view?.isLive || (view && name !== this.workspace.state.view)) this.due.add(name);
      if (view?.isLive) view.task.abandon();
    }
  }

  private changed(affected: string[]): void {
    this.keep();
    this.outdate(affected);
    this.describing.abandon();
    clearTimeout(this.typing);
    this.typing = window.setTimeout(() => void this.settle(), typingPause);
  }

  /** Reads the texts, marks their errors, and brings the view in front up to date. */
  private async settle(): Promise<void> {
    const signature = this.signature();
    const reply = await this.describing.run({ ask: "describe", requirements: this.sheet.requirements });
    if (!reply) return;
    this.described = signature;
    if (reply.conditions) this.description = reply;
    for (const editor of [this.model, this.requirements]) editor.mark(reply);
    show(this.problems, this.report(reply));
    this.catchUp();
  }

  private loadOptions(): HTMLElement {
    const { options } = this.sheet;
    const extension = extensionOf(this.sheet.name);
    const setter =
      <K extends keyof typeof options>(key: K) =>
      (value: (typeof options)[K]) => {
        options[key] = value;
        this.changed(viewNames);
      };
    const text = (key: "initial" | "definitions" | "off" | "process", label: string, placeholder: string) =>
      h("label", {}, h("span", {}, label), field(options[key] ?? "", setter(key), { class: "condition", placeholder }));
    const body = () => [
      /^(ccs|caal)$/.test(extension) && text("process", "Process", "the main one"),
      !/^(ccs|caal|xml|xta|ta|tck)$/.test(extension) && text("initial", "Start from", "a condition"),
      /^(m?rr|n?u?smv|xml|xta|ta)$/.test(extension) && text("definitions", "Constants", "N=3, M=4"),
      /^m?rr$/.test(extension) && [
        text("off", "Rules left out", "names or tags, with commas"),
        checkbox("Hide the states in which a constraint is enabled", options.compact ?? false, setter("compact")),
      ],
      extension === "bnet" &&
        checkbox("Update all variables at once", options.synchronous ?? false, setter("synchronous")),
    ];
    const isUsed = Object.values(options).some(Boolean);
    return disclosure("Options", body, { class: "load-options", open: isUsed, hidden: extension === "tck" });
  }
}
