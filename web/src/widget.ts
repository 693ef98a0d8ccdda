/** The wizard as an anywidget. The kernel answers each `{id, request}` with `{id, reply}`. */

import { h } from "./dom";
import type { Ask, Reply, Request, Transport, Watch } from "./protocol";
import { Wizard } from "./wizard/wizard";

declare const STYLE: string;

type Listener = (message: { id: number; reply: unknown }) => void;

interface WidgetModel {
  send(message: object): void;
  on(event: "msg:custom", listener: Listener): void;
  off(event: "msg:custom", listener: Listener): void;
  set(name: string, value: string): void;
  save_changes(): void;
}

/** A kernel does one thing at a time, so requests wait here, where those that are abandoned can still be dropped. */
function transportOf(model: WidgetModel): Transport {
  let queue: Promise<unknown> = Promise.resolve();
  const exchange = (request: object) =>
    new Promise((resolve) => {
      const own = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
      const listener: Listener = ({ id, reply }) => {
        if (id !== own) return;
        model.off("msg:custom", listener);
        resolve(typeof reply === "string" ? JSON.parse(reply) : reply);
      };
      model.on("msg:custom", listener);
      model.send({ id: own, request });
    });
  return <A extends Ask>(request: Request<A>, watch?: Watch) => {
    queue = queue.then(() => (watch?.signal?.aborted ? { errors: [], warnings: [] } : exchange(request)));
    return queue as Promise<Reply<A>>;
  };
}

function render({ model, el }: { model: WidgetModel; el: HTMLElement }): void {
  // A notebook takes keys for commands unless it sees them typed in a field, and a shadow root hides its fields.
  const host = h("div", { "data-lm-suppress-shortcuts": "true" });
  host.addEventListener("keydown", (event) => {
    event.stopPropagation();
  });
  const isDark = document.body.matches('[data-jp-theme-light="false"], .vscode-dark, .dark');
  const root = h("div", { class: "quia", "data-theme": isDark ? "dark" : "light" });
  host.attachShadow({ mode: "open" }).append(h("style", {}, STYLE), root);
  el.append(host);
  const wizard = new Wizard(root, transportOf(model), {
    onOutcome({ sentence, formula, result }) {
      for (const [name, value] of Object.entries({ sentence, formula, result })) model.set(name, value ?? "");
      model.save_changes();
      return undefined;
    },
  });
  void wizard.refresh();
}

export default { render };
