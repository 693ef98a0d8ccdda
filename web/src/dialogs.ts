import { button, type Child, field, form, h, roving, signButton } from "./dom";
import { examples } from "./examples";

function openDialog(title: string, body: (close: () => void) => Child): void {
  const dialog = h("dialog", { "aria-label": title });
  const close = dialog.close.bind(dialog, undefined);
  dialog.append(h("div", {}, h("h2", {}, title), body(close), signButton("×", "Close", close)));
  dialog.addEventListener("close", dialog.remove.bind(dialog));
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog) close();
  });
  document.body.append(dialog);
  dialog.showModal();
}

export function chooseExample(onChoose: (path: string) => void): void {
  openDialog("Examples", (close) => {
    const entry = ({ path, title }: (typeof examples)[number]) =>
      button([h("b", {}, title), h("code", {}, path)], () => {
        close();
        onChoose(path);
      });
    return roving(h("div", { class: "examples" }, examples.map(entry)));
  });
}

export function askName(onName: (name: string) => void): void {
  openDialog("A new model", (close) => {
    const pattern = String.raw`[^\/\\]+\.\w+`;
    const name = field("model.rr", () => undefined, { required: true, pattern, "aria-label": "File name" });
    const create = () => {
      close();
      onName(name.value);
    };
    return [
      h("p", {}, "The extension picks the language: .rr, .mrr, .bnet, .smv, .xta, .xml, .tck, .ccs, .aut or .dot."),
      form(create, { class: "bar" }, name, h("button", { class: "primary" }, "Create")),
    ];
  });
}

export function showKeys(): void {
  const keys = {
    "Ctrl+Enter": "Run the view in front",
    Escape: "Cancel what it is doing",
    "Alt+1 to Alt+6": "Go to a view",
    "Ctrl+O, Ctrl+S": "Open, save",
    "Ctrl+F, Ctrl+/, F8": "In an editor: find, comment out, go to the next error",
    Arrows: "Move among tabs, conditions and events; step through a run; pan a picture",
    "+, −, 0": "Zoom a picture in, out, and to fit",
  };
  openDialog("Keys", () => [
    h(
      "dl",
      { class: "facts" },
      Object.entries(keys).map(([key, use]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, use)]),
    ),
    h("p", {}, h("a", { href: "licences.txt", target: "_blank" }, "The licences of the libraries in this page")),
  ]);
}
