import { button, h } from "../dom";
import type { Task } from "../parts/task";
import { type Outcome, Wizard } from "../wizard/wizard";
import type { Context, View } from "./view";

/** The wizard, with the ways from its sentence to the other views. */
export class WizardView implements View {
  readonly isLive = true;
  readonly element = h("div", { class: "view" });
  readonly task: Task;
  private readonly wizard: Wizard;

  constructor(context: Context) {
    const actions = ({ sentence, formula, isBranching, result }: Outcome) =>
      result !== undefined &&
      result !== "error" && [
        button("Add to the requirements", context.addRequirement.bind(context, sentence)),
        isBranching &&
          context.description.kind !== "timed" &&
          button("Colour the graph", context.colour.bind(context, formula)),
        result === "fails" && button("Find the causes", context.explain.bind(context, { properties: [sentence] })),
      ];
    this.wizard = new Wizard(this.element, context.transport, {
      draft: context.sheet.draft,
      onEdit: context.keep.bind(context),
      onOutcome: actions,
    });
    this.task = this.wizard.task;
  }

  refresh(): Promise<void> {
    return this.wizard.refresh();
  }

  outdate(): void {
    this.wizard.forgetVerdict();
  }
}
