/** The models in examples/, each with some questions to start from. */

import type { Draft } from "./protocol";
import type { Sheet, Workspace } from "./workspace";

/** JSON, from each path to its text. */
declare const EXAMPLES: string;
const texts = JSON.parse(EXAMPLES) as Partial<Record<string, string>>;

interface Starter extends Partial<Sheet> {
  title: string;
  includes?: string;
}

const draft = (pattern: string, slots: Draft["slots"], more: Partial<Draft> = {}): Draft => ({
  pattern,
  slots,
  ...more,
});
const lines = (...all: string[]) => all.join("\n");

const borana = {
  requirements: lines("{Tr-} can occur.", "{Gr+} must last for ever.", "AG EF Tr-"),
  draft: draft("must stay within reach", { P: ["Tr-"] }),
  subject: { formula: "Sh+" },
  colouring: "EF Tr-",
};

const starters: Partial<Record<string, Starter>> = {
  "lake.rr": {
    title: "A lake that can tip",
    requirements: lines(
      "After any {Nut+}, {Alg+} may follow.",
      "After any {Alg+}, {Alg-} may follow.",
      "It is never the case that {Veg-}.",
    ),
    draft: draft("may follow", { P: ["Alg+"], S: [draft("may last", { P: ["Alg- && Veg+"] })] }),
    subject: { formula: "Veg-" },
    colouring: "AG Veg+",
  },
  "borana/fire.rr": { title: "A savanna with fire", ...borana },
  "borana/ban.rr": { title: "The savanna once fire is banned", ...borana },
  "patches.mrr": {
    title: "Herds on a ring of meadows",
    requirements: "AG EF meadow[0].herd = 0",
    colouring: "meadow[0].herd = 0",
  },
  "crossing/crossing.rr": {
    title: "A level crossing, as rules",
    requirements: lines(
      "It is never the case that {Tin+ & Cin+}.",
      "If {Tnear+} then in response {Tin+}.",
      "{Cgone+} can occur.",
    ),
    draft: draft("absence", { P: ["Tin+ && Cin+"] }),
    subject: { formula: "Tin+ & Cin+" },
    colouring: "EF (Tin+ & Cin+)",
  },
  "crossing/crossing.ccs": {
    title: "A level crossing, as processes",
    requirements: "AG !(<car_leaves>true && <train_leaves>true)",
    subject: { formula: "<car_leaves>true && <train_leaves>true" },
  },
  "causes/cooling.rr": {
    title: "A reactor and its pumps",
    requirements: "{Hot+} can never occur.",
    subject: { formula: "Hot+" },
  },
  "causes/small.aut": {
    title: "A graph with a hazard",
    requirements: "[true*.h]false",
    subject: { formula: "<h>true" },
  },
  "causes/parts.ccs": {
    title: "Two systems side by side",
    includes: "causes/small.aut",
    options: { process: "Both" },
    requirements: "[true*.k]false",
    subject: { formula: "<h>true || <k>true" },
  },
  "buffers.ccs": { title: "A buffer of two cells", options: { process: "Chain" }, requirements: "[true*]<true>true" },
  "locks.smv": {
    title: "Two workers and two locks",
    draft: draft("response", { P: ["a.state = waiting"], S: ["a.state = working"] }),
    subject: { stored: ["2"] },
    colouring: "EF a.state = working",
  },
  "exercise/sync.smv": { title: "Three processes in step" },
  "exercise/async.smv": { title: "Three processes taking turns" },
  "timed/door.xta": {
    title: "A door and an alarm",
    requirements: lines(
      "If {Door.Open} then in response {Door.Shut} within 7.",
      "If {alarm} then in response {Door.Shut} within 6.",
    ),
    draft: draft("response", { P: ["Door.Open"], S: ["Door.Shut"] }, { high: 6 }),
    subject: { formula: "alarm && Door.Open" },
  },
  "timed/crossing.xml": { title: "A gate that may be too slow", subject: { stored: ["3"] } },
  "timed/fischer.xta": { title: "Fischer's mutual exclusion", requirements: texts["timed/fischer.q"] },
  "timed/retry.tck": { title: "A sender that tries twice", requirements: lines("E<> delivered", "A[] !abandoned") },
};

/** Those with a starter come first, in its order. */
export const examples = [...new Set([...Object.keys(starters), ...Object.keys(texts)])]
  .filter((path) => texts[path] !== undefined && !path.endsWith(".q"))
  .map((path) => ({ path, title: starters[path]?.title ?? path }));

export function openExample(path: string, workspace: Workspace): Sheet {
  const { includes, ...extras } = starters[path] ?? { title: path };
  if (includes) openExample(includes, workspace);
  return workspace.open(path.replace(/.*\//, ""), texts[path] ?? "", extras);
}
