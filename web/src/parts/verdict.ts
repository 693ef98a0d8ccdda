import { type Child, counted, disclosure, h } from "../dom";
import type { Evidence, StateSet, Transport, Verdict } from "../protocol";
import { withCode } from "./messages";
import { TraceView } from "./trace";

export function badge(verdict: Pick<Verdict, "result" | "value">): HTMLElement {
  return h("span", { class: `badge ${verdict.result}` }, verdict.value ?? verdict.result);
}

export function statesText(states: StateSet): Child {
  const description = states.description !== "TRUE" && h("code", {}, states.description);
  return [counted(states.count, "state"), description && [states.exact ? ": " : ", all with ", description]];
}

function evidenceOf(evidence: Evidence, transport: Transport): Child {
  const { step, claim, explanation, states, trace } = evidence;
  const heading = [
    `At step ${step}, `,
    withCode(claim),
    explanation && withCode(`: ${explanation}`),
    states && [". ", statesText(states)],
  ];
  if (!trace) return h("p", { class: "evidence" }, heading);
  return disclosure(heading, () => [
    new TraceView(trace, transport, { title: claim }).element,
    evidence.evidence?.map((each) => evidenceOf(each, transport)),
  ]);
}

/** All that backs a verdict up. */
export function grounds(verdict: Verdict, transport: Transport): Child {
  const { result, trace } = verdict;
  return [
    result !== "error" && verdict.reason && h("p", {}, `No answer: ${verdict.reason}.`),
    verdict.story && h("p", { class: "story" }, withCode(verdict.story, true)),
    trace && [
      h("h3", {}, result === "fails" ? "Counterexample" : result === "error" ? "The run to the error" : "Witness"),
      new TraceView(trace, transport, { title: verdict.text }).element,
    ],
    verdict.evidence?.map((each) => evidenceOf(each, transport)),
  ];
}
