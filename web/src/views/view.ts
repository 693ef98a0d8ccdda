import type { Child } from "../dom";
import type { Task } from "../parts/task";
import type { Description, Messages, Subject, Transport } from "../protocol";
import type { Sheet } from "../workspace";

/** What a view may use. */
export interface Context {
  sheet: Sheet;
  /** Adds the sheet's model to each request. */
  transport: Transport;
  /** The latest that the model has given. */
  description: Partial<Description>;
  /** To be called after each change to the sheet. */
  keep(): void;
  /** Shows errors and warnings in place in the editors, and gives them as a list. */
  report(reply: Messages): Child;
  addRequirement(text: string): void;
  explain(subject: Subject): void;
  colour(formula: string): void;
}

export interface View {
  readonly element: HTMLElement;
  readonly task: Task;
  /** Whether it follows the text as that is typed. If not, it waits to be asked. */
  readonly isLive: boolean;
  /** Asks again, and shows the answer. */
  refresh(): Promise<void>;
  /** What it shows, or is waiting for, is about a text that has changed. */
  outdate(): void;
}
