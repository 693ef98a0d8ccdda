import { button, h } from "../dom";
import type { Ask, Reply, Request, Transport } from "../protocol";

const quietMilliseconds = 300;

/** One request at a time, of which only the latest counts. Its element shows progress, and can cancel. */
export class Task {
  private readonly activity = h("span", { class: "activity" });
  private readonly clock = h("span", { class: "muted", "aria-hidden": true });
  private readonly cancelButton = button("Cancel", () => {
    this.cancel();
  });
  readonly element = h(
    "div",
    { class: "progress", role: "status", hidden: true },
    h("span", { class: "spinner" }),
    this.activity,
    this.clock,
    this.cancelButton,
  );
  private running?: AbortController;
  private stop?: () => void;

  constructor(private readonly transport: Transport) {}

  /** Gives nothing if another request has taken its place. */
  async run<A extends Ask>(request: Request<A>): Promise<Reply<A> | undefined> {
    this.abandon();
    const own = (this.running = new AbortController());
    const start = performance.now();
    this.activity.textContent = "working";
    const timer = setInterval(() => {
      if (this.running !== own) return;
      this.element.hidden = false;
      this.cancelButton.hidden = !this.stop;
      this.clock.textContent = `${((performance.now() - start) / 1000).toFixed(0)} s`;
    }, quietMilliseconds);
    const onProgress = (activity: string, stop: () => void) => {
      if (this.running !== own) return;
      this.stop = stop;
      if (activity && activity !== this.activity.textContent) this.activity.textContent = activity;
    };
    const reply = await this.transport(request, { signal: own.signal, onProgress });
    clearInterval(timer);
    if (this.running !== own) return undefined;
    this.running = undefined;
    this.abandon();
    return reply;
  }

  cancel(): void {
    this.stop?.();
  }

  abandon(): void {
    this.running?.abort();
    this.running = this.stop = undefined;
    this.element.hidden = true;
  }
}
