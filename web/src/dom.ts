/** Making elements. Strings become text nodes and never markup, so names from a model stay text. */

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

function nodesOf(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodesOf(child) : child ? [child] : []));
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    const isFlag = typeof value === "boolean" && !name.startsWith("aria-");
    if (isFlag) element.toggleAttribute(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** If the focus was inside, it goes to the new element with the same `data-key`. */
export function show(parent: HTMLElement, ...children: Child[]): void {
  const focused = (parent.getRootNode() as Partial<DocumentOrShadowRoot>).activeElement;
  const key = focused && parent.contains(focused) ? focused.getAttribute("data-key") : null;
  parent.replaceChildren();
  filled(parent, {}, children);
  if (key !== null) parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export function button(label: Child, onClick: (event: MouseEvent) => void, attributes: Attributes = {}) {
  const made = h("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

/** A button that shows a sign, and has its meaning in words. */
export function signButton(sign: string, meaning: string, onClick: () => void, attributes: Attributes = {}) {
  return button(sign, onClick, { class: "sign", title: meaning, "aria-label": meaning, ...attributes });
}

export function field(value: string, onInput: (value: string) => void, attributes: Attributes = {}) {
  const made = h("input", { type: "text", spellcheck: "false", autocomplete: "off", value, ...attributes });
  made.addEventListener("input", () => {
    onInput(made.value);
  });
  return made;
}

export function checkbox(label: Child, checked: boolean, onChange: (checked: boolean) => void, key?: string) {
  const box = h("input", { type: "checkbox", checked, "data-key": key });
  box.addEventListener("change", () => {
    onChange(box.checked);
  });
  return h("label", { class: "check" }, box, label);
}

export function form(onSubmit: () => void, attributes: Attributes, ...children: Child[]) {
  const made = h("form", attributes, children);
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return made;
}

/** Its body is made when it is first opened. */
export function disclosure(summary: Child, body: () => Child, attributes: Attributes = {}) {
  const made = h("details", attributes, h("summary", {}, summary));
  const fill = () => {
    if (made.open && made.childElementCount === 1) made.append(h("div", { class: "body" }, body()));
  };
  made.addEventListener("toggle", fill);
  fill();
  return made;
}

/** Makes a group of buttons one stop for the Tab key, with the arrow keys moving inside it. */
export function roving<E extends HTMLElement>(group: E): E {
  const members = () => [...group.querySelectorAll<HTMLElement>("button")];
  const choose = (chosen?: EventTarget | null) => {
    for (const member of members()) member.tabIndex = member === chosen ? 0 : -1;
  };
  choose(group.querySelector('[aria-selected="true"], [aria-current="true"]') ?? members()[0]);
  group.addEventListener("focusin", (event) => {
    if (event.target instanceof HTMLButtonElement) choose(event.target);
  });
  group.addEventListener("keydown", (event) => {
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const all = members();
    if (move === undefined || all.length === 0) return;
    event.preventDefault();
    all.at((all.indexOf(event.target as HTMLElement) + move) % all.length)?.focus();
  });
  return group;
}

export function download(name: string, text: string, type: string): void {
  const link = h("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name });
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

export function counted(count: number | string, noun: string): string {
  return `${BigInt(count).toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;
}
