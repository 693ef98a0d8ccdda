import { button, type Child, field, h, show, signButton } from "../dom";
import type { Catalogue, Draft, Form } from "../protocol";
import { formOf, linksOf, roomOf, type Slot, slotsOf } from "./draft";

const plain = (words: string) => words.replace("} {", ", ").replace(/[{}]/g, "");

/** The controls that edit a draft in place. A control's key is its path in the draft, which keeps the focus on it. */
export class DraftForm {
  readonly element = h("div", { class: "draft" });
  private activeKey?: string;

  constructor(
    private readonly draft: Draft,
    private readonly catalogue: Catalogue,
    private readonly onChange: () => void,
  ) {
    this.render();
  }

  /** The slot that the palette fills: the last one used, or else the first that is empty. */
  activeSlot(): HTMLInputElement | undefined {
    const inputs = [...this.element.querySelectorAll<HTMLInputElement>("input.condition")];
    const active =
      inputs.find((each) => each.dataset.key === this.activeKey) ?? inputs.find((each) => !each.value) ?? inputs[0];
    this.activeKey = active?.dataset.key;
    for (const input of inputs) input.classList.toggle("active", input === active);
    return active;
  }

  private render(): void {
    show(this.element, this.pattern(this.draft, ""));
    this.activeSlot();
  }

  /** Makes a change that alters which controls there are. */
  private reshaping(change: () => unknown): () => void {
    return () => {
      change();
      this.activeKey = undefined;
      this.render();
      this.onChange();
    };
  }

  private choice(label: string, key: string, options: Child, onChoose: (value: string) => unknown): HTMLElement {
    const select = h("select", { "aria-label": label, "data-key": key }, options);
    select.addEventListener(
      "change",
      this.reshaping(() => onChoose(select.value)),
    );
    return select;
  }

  private pattern(draft: Draft, path: string, unnest?: HTMLElement): HTMLElement {
    const { patterns, scopes } = this.catalogue;
    const form = formOf(draft, this.catalogue);
    const group = (label: string, branching: boolean) =>
      h(
        "optgroup",
        { label },
        patterns
          .filter((each) => each.branching === branching)
          .map((each) =>
            h("option", { value: each.name, selected: each === form, title: each.name }, plain(each.words)),
          ),
      );
    const groups = [group("What is possible", true), !unnest && group("What holds on every run", false)];
    const scopeOptions = scopes.map((each, value) =>
      h("option", { value, selected: value === draft.scope }, plain(each.words)),
    );
    return h(
      "div",
      { class: "pattern", role: "group", "aria-label": path ? `Pattern in ${path}` : "Sentence" },
      h(
        "div",
        { class: "bar" },
        form?.branching === false &&
          this.choice("Scope", "scope", scopeOptions, (value) => (draft.scope = Number(value))),
        this.choice(
          path ? `Pattern in ${path}` : "Pattern",
          `${path}:pattern`,
          groups,
          (value) => (draft.pattern = value),
        ),
        unnest,
      ),
      form && slotsOf(draft, form, this.catalogue).map((slot) => this.slot(draft, form, slot, path)),
      form && this.bound(draft, form),
    );
  }

  private slot(draft: Draft, form: Form, slot: Slot, parent: string): Child {
    const links = linksOf(draft, form, slot);
    const held = () => {
      const all = (draft.slots[slot.letter] ??= []);
      while (all.length < links.length) all.push("");
      return all;
    };
    const row = (link: string | Draft, index: number) => {
      const name = slot.letter + (index > 0 ? String(index + 1) : "");
      const path = parent ? `${parent}.${name}` : name;
      const letter = h("span", { class: "letter" }, name);
      const toggle = { "data-key": `${path}:nest` };
      if (typeof link !== "string") {
        const unnest = this.reshaping(() => (held()[index] = link.slots.P?.[0] ?? ""));
        const undo = signButton("×", `Remove the pattern in ${path}`, unnest, toggle);
        return h("div", { class: "slot" }, letter, this.pattern(link, path, undo));
      }
      const write = (text: string) => {
        held()[index] = text;
        this.onChange();
      };
      const attributes = { class: "condition", placeholder: "a condition", "aria-label": `Condition ${path}` };
      const input = field(link, write, { ...attributes, "data-key": path });
      input.addEventListener("focus", () => {
        this.activeKey = path;
        this.activeSlot();
      });
      const nest = this.reshaping(() => (held()[index] = { pattern: form.name, slots: { P: [input.value] } }));
      const remove = this.reshaping(() => held().splice(index, 1));
      return h(
        "div",
        { class: "slot" },
        letter,
        input,
        form.branching && button("Nest a pattern", nest, { ...toggle, "aria-label": `Nest a pattern in ${path}` }),
        index >= slot.least && signButton("×", `Remove ${path}`, remove, { "data-key": `${slot.letter}:add` }),
      );
    };
    const label = slot.least > 0 ? `+ another ${slot.letter}` : `+ without ${slot.letter} in between`;
    const add = this.reshaping(() => held().push(""));
    return [
      links.map(row),
      links.length < roomOf(slot) && button(label, add, { class: "link add", "data-key": `${slot.letter}:add` }),
    ];
  }

  private bound(draft: Draft, form: Form): Child {
    const number = (key: "low" | "high" | "count", label: string, placeholder: string) => {
      const write = (text: string) => {
        draft[key] = text === "" ? undefined : Number(text);
        this.onChange();
      };
      return field(draft[key]?.toString() ?? "", write, { type: "number", min: 0, placeholder, "aria-label": label });
    };
    const row = (letter: string, ...content: Child[]) =>
      h("div", { class: "slot bound" }, h("span", { class: "letter" }, letter), content);
    switch (form.bound) {
      case "window":
        return row("t", "from", number("low", "From time", "0"), "to", number("high", "To time", "∞"));
      case "period":
        return row("t", "every", number("high", "Period", "∞"));
      case "duration":
        return row("t", number("high", "Duration", "1"));
      case "count":
        return row("n", number("count", "Count", "1"));
      case "":
        return undefined;
    }
  }
}
