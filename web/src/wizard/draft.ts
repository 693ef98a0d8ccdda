/** A draft keeps all that was ever put in it, so that trying another pattern loses nothing. */

import type { Catalogue, Draft, Form } from "../protocol";

export type Slot = Form["slots"][number];

export function formOf(draft: Draft, catalogue: Catalogue): Form | undefined {
  return catalogue.patterns.find((form) => form.name === draft.pattern);
}

export function roomOf(slot: Slot): number {
  return slot.repeats ? Infinity : slot.least + Number(slot.optional);
}

/** Those of its scope come first. */
export function slotsOf(draft: Draft, form: Form, catalogue: Catalogue): Slot[] {
  return [...(form.branching ? [] : (catalogue.scopes[draft.scope ?? 0]?.slots ?? [])), ...form.slots];
}

/** What a slot holds under this pattern. */
export function linksOf(draft: Draft, form: Form, slot: Slot): (string | Draft)[] {
  const held = draft.slots[slot.letter] ?? [];
  const length = Math.min(Math.max(held.length, slot.least), roomOf(slot));
  return Array.from({ length }, (_, index) => held[index] ?? "").map((link) =>
    typeof link === "string" || form.branching ? link : "",
  );
}

/** Without what its patterns have no use for. */
export function trimmed(draft: Draft, catalogue: Catalogue): Draft {
  const form = formOf(draft, catalogue);
  if (!form) return draft;
  const slots = slotsOf(draft, form, catalogue).map((slot): [string, (string | Draft)[]] => [
    slot.letter,
    linksOf(draft, form, slot).map((link) => (typeof link === "string" ? link : trimmed(link, catalogue))),
  ]);
  return { ...draft, slots: Object.fromEntries(slots) };
}
