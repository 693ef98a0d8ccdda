/** The workbench: the open files, and the commands that belong to none of them. */

import { Desk, viewNames } from "./desk";
import { askName, chooseExample, showKeys } from "./dialogs";
import { button, type Child, download, h, roving, show, signButton } from "./dom";
import { openExample } from "./examples";
import { post } from "./http";
import { messages, note } from "./parts/messages";
import { extensionOf, type Sheet, Workspace } from "./workspace";

interface TextFile {
  name: string;
  text: string;
}

const holdsRequirements = ({ name }: TextFile) => ["txt", "q"].includes(extensionOf(name));

/** UPPAAL's query files have block comments, and a list of requirements does not. */
function withLineComments(text: string): string {
  return text.replace(/\/\*([^]*?)\*\//g, (_, comment: string) => `${comment.trim().replace(/^(?=.)/gm, "// ")}\n`);
}

class Page {
  private readonly workspace = new Workspace();
  private readonly state = this.workspace.state;
  private readonly desks = new Map<Sheet, Desk>();
  private readonly fileTabs = h("nav", { class: "tabs", "aria-label": "Open files" });
  private readonly notices = h("div", { class: "notices", role: "alert" });
  private readonly unkept = note("This is too much for the browser to keep, so save before you reload.", "warning");
  private readonly left = h("div", { class: "side" });
  private readonly right = h("section", { class: "side", "aria-label": "Results" });
  private readonly splitter = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "Width of the editor",
  });
  private readonly main = h(
    "main",
    {},
    h("section", { "aria-label": "Files" }, this.fileTabs, this.left),
    this.splitter,
    this.right,
  );
  private readonly picker = h("input", { type: "file", multiple: true, hidden: true });
  private desk?: Desk;

  async start(): Promise<void> {
    this.unkept.hidden = true;
    show(document.body, this.header(), this.unkept, this.notices, this.main, this.picker);
    this.applyLook();
    this.listen();
    const reply = await post<{ files: TextFile[] }>("files", {});
    const files = reply.files ?? [];
    if (reply.errors.length > 0) this.notify(messages(reply));
    const models = files.filter((file) => !holdsRequirements(file));
    for (const { name } of models) this.workspace.onDisk.add(name);
    // The token is new at each start, so only a reload finds it in the tab's history.
    const isReload = history.state === location.pathname;
    history.replaceState(location.pathname, "");
    const given = models.map(({ name, text }) => this.workspace.open(name, text, {}, true));
    const last = this.workspace.find(this.state.current) ?? this.state.sheets[0];
    this.front((isReload ? last : given[0]) ?? last ?? openExample("lake.rr", this.workspace));
    if (!isReload) this.addRequirements(files);
  }

  private header(): HTMLElement {
    const example = (path: string) => {
      this.front(openExample(path, this.workspace));
    };
    const create = (name: string) => {
      this.front(this.workspace.open(this.workspace.freeName(name), ""));
    };
    const switchTheme = () => {
      this.state.theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      this.applyLook();
      this.keep();
    };
    return h(
      "header",
      {},
      h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "quia"),
      button("Examples", chooseExample.bind(null, example)),
      button("New", askName.bind(null, create)),
      button("Open", this.picker.click.bind(this.picker), { title: "Ctrl+O" }),
      button("Save", () => void this.save(), { title: "Ctrl+S" }),
      h("span", { class: "gap" }),
      button("Keys", showKeys),
      signButton("◐", "Switch between light and dark", switchTheme),
    );
  }

  private listen(): void {
    this.picker.addEventListener("change", () => {
      void this.openFiles([...(this.picker.files ?? [])]);
      this.picker.value = "";
    });
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") void this.openFiles([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "drop"] as const) addEventListener(type, onDrag, { capture: true });
    addEventListener("keydown", this.onKey.bind(this));
    addEventListener("beforeunload", (event) => {
      if (!this.workspace.isKept) event.preventDefault();
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.applyLook.bind(this));
    const resize = (split: number) => {
      this.state.split = Math.min(Math.max(split, 0.15), 0.8);
      this.applyLook();
    };
    this.splitter.addEventListener("pointerdown", (event) => {
      this.splitter.setPointerCapture(event.pointerId);
    });
    this.splitter.addEventListener("pointermove", (event) => {
      if (this.splitter.hasPointerCapture(event.pointerId)) resize(event.clientX / innerWidth);
    });
    this.splitter.addEventListener("keydown", (event) => {
      resize(this.state.split + ({ ArrowLeft: -0.05, ArrowRight: 0.05 }[event.key] ?? 0));
    });
    for (const type of ["pointerup", "keyup"]) this.splitter.addEventListener(type, this.keep);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const commands: Partial<Record<string, () => unknown>> = {
      Enter: () => this.desk?.view.refresh(),
      s: () => this.save(),
      o: this.picker.click.bind(this.picker),
    };
    const isCommand = event.ctrlKey || event.metaKey;
    const command = isCommand && !event.altKey ? commands[event.key] : undefined;
    // On some keyboards, Option with a digit types a bracket.
    const view = event.altKey && !isCommand && /^\d$/.test(event.key) ? viewNames[Number(event.key) - 1] : undefined;
    if (command ?? view) event.preventDefault();
    command?.();
    if (view) this.desk?.open(view);
    if (event.key === "Escape") this.desk?.view.task.cancel();
  }

  private applyLook(): void {
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.dataset.theme = this.state.theme ?? (prefersDark ? "dark" : "light");
    this.main.style.setProperty("--split", `${this.state.split * 100}%`);
    this.splitter.setAttribute("aria-valuenow", (this.state.split * 100).toFixed(0));
  }

  private readonly keep = (): void => {
    this.workspace.keep();
    this.unkept.hidden = this.workspace.isKept;
    const tab = (sheet: Sheet) => {
      const edited = sheet.text !== sheet.saved && h("span", { class: "edited", title: "Not saved" }, " •");
      return h(
        "span",
        { class: "file" },
        button([sheet.name, edited], this.front.bind(this, sheet), {
          "aria-current": sheet === this.desk?.sheet,
          "data-key": sheet.name,
        }),
        signButton("×", `Close ${sheet.name}`, this.close.bind(this, sheet)),
      );
    };
    const scrolled = this.fileTabs.scrollLeft;
    show(this.fileTabs, roving(h("div", {}, this.state.sheets.map(tab))));
    this.fileTabs.scrollLeft = scrolled;
  };

  private notify(content: Child): void {
    show(this.notices, h("div", {}, content), signButton("×", "Dismiss", show.bind(null, this.notices, undefined)));
  }

  private front(sheet: Sheet): void {
    for (const [each, desk] of this.desks)
      if (!this.state.sheets.includes(each) && this.desks.delete(each)) desk.destroy();
    this.desk = this.desks.get(sheet) ?? new Desk(sheet, this.workspace, this.keep);
    this.desks.set(sheet, this.desk);
    this.state.current = sheet.name;
    document.title = `${sheet.name} · quia`;
    show(this.left, this.desk.source);
    show(this.right, this.desk.results);
    this.keep();
    this.fileTabs
      .querySelector('[aria-current="true"]')
      ?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
    void this.desk.activate();
  }

  private close(sheet: Sheet): void {
    const isSaved = sheet.text === sheet.saved && sheet.requirements === sheet.savedRequirements;
    if (!isSaved && !confirm(`Close ${sheet.name}, and lose what is not saved of it and its requirements?`)) return;
    this.state.sheets = this.state.sheets.filter((each) => each !== sheet);
    this.front(
      this.workspace.find(this.state.current) ?? this.state.sheets.at(-1) ?? this.workspace.open("model.rr", ""),
    );
  }

  private async openFiles(picked: File[]): Promise<void> {
    const files = await Promise.all(picked.map(async (file) => ({ name: file.name, text: await file.text() })));
    const sheets = files
      .filter((file) => !holdsRequirements(file))
      .map(({ name, text }) => this.workspace.open(name, text));
    if (sheets[0]) this.front(sheets[0]);
    this.addRequirements(files);
  }

  private addRequirements(files: TextFile[]): void {
    for (const { text } of files.filter(holdsRequirements))
      this.desk?.addRequirement(withLineComments(text.replace(/\r\n/g, "\n")).trim());
  }

  /** A file from the command line is written in place. Any other is downloaded. */
  private async save(): Promise<void> {
    if (!this.desk) return;
    const { sheet } = this.desk;
    const { name, text } = sheet;
    const downloadIt = download.bind(null, name, text, "application/octet-stream");
    const reply = this.workspace.onDisk.has(name) ? await post("save", { name, text, before: sheet.saved }) : undefined;
    if (reply?.errors.length) {
      this.notify([messages(reply), button("Download it instead", downloadIt)]);
      return;
    }
    if (!reply) downloadIt();
    show(this.notices);
    sheet.saved = text;
    this.keep();
  }
}

void new Page().start();
