import { button, h, roving, show } from "../dom";
import type { Description } from "../protocol";

/** The model's own conditions, as buttons. */
export function conditionButtons(description: Partial<Description>, onPick: (text: string) => void): HTMLElement {
  const group = (each: Description["conditions"][number]) =>
    h(
      "span",
      { class: "group" },
      each.texts.map((text) => button(text, onPick.bind(null, text), { title: each.description || undefined })),
    );
  const attributes = { class: "chips", role: "toolbar", "aria-label": "The model's conditions" };
  return roving(h("div", attributes, description.conditions?.map(group)));
}

/** Writes into a field from buttons. A condition replaces what is there, unless that ends in a connective. */
export class Palette {
  readonly element = h("div", { class: "palette" });

  constructor(private readonly target: () => HTMLInputElement | undefined) {}

  offer(description: Partial<Description>): void {
    const joined = (text: string, joint: string) => text && `${text.replace(/\s*(&&|\|\|)?\s*$/, "")} ${joint} `;
    const edits: [string, (text: string) => string][] = [
      ["and", (text) => joined(text, "&&")],
      ["or", (text) => joined(text, "||")],
      ["not", (text) => text && `!(${text})`],
    ];
    const pick = (condition: string) => {
      this.edit((text) => (/([&|(]|->|\b(and|or|[AE][XFG]))\s*$/.test(text) ? text + condition : condition));
    };
    show(
      this.element,
      conditionButtons(description, pick),
      h(
        "div",
        { class: "connectives" },
        edits.map(([name, change]) => button(name, this.edit.bind(this, change))),
      ),
    );
    this.element.hidden = !description.conditions?.length;
  }

  private edit(change: (text: string) => string): void {
    const input = this.target();
    if (!input) return;
    input.value = change(input.value);
    input.dispatchEvent(new Event("input"));
  }
}
