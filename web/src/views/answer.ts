import { type Child, h, show } from "../dom";
import { note } from "../parts/messages";

/** Holds what a view shows of a reply, and makes it plain when that no longer describes the text. */
export class Answer {
  private readonly warning = note("The text has changed since this was asked.", "warning");
  private readonly content = h("div", { class: "content" });
  readonly element = h("div", { class: "answer" }, this.warning, this.content);
  private isOutdated = false;

  /** One that is not live says in words that it is out of date. */
  constructor(private readonly isLive: boolean) {
    this.warning.hidden = true;
  }

  /** A request has gone out about the text as it is now. */
  expect(): void {
    this.isOutdated = false;
    this.warning.hidden = true;
    this.content.setAttribute("aria-busy", "true");
  }

  show(...children: Child[]): void {
    show(this.content, children);
    this.content.removeAttribute("aria-busy");
    if (this.isOutdated) this.outdate();
  }

  outdate(): void {
    this.isOutdated = true;
    this.warning.hidden = this.isLive || !this.content.hasChildNodes();
    this.content.setAttribute("aria-busy", "true");
  }
}
