import { button, type Child, h } from "../dom";
import type { Diagnostic, Messages } from "../protocol";

const mostShown = 8;

/** quia puts names between backquotes, and in a story it puts conditions between braces. */
export function withCode(text: string, isStory = false): Child {
  const parts = text.split(isStory && !text.includes("`") ? /\{([^{}]*)\}/ : /`([^`]*)`/);
  return parts.map((part, index) => (index % 2 ? h("code", { class: "quoted" }, part) : part));
}

export function note(text: string, severity: "error" | "warning" | "plain" = "plain"): HTMLElement {
  return h("p", { class: `message ${severity}` }, withCode(text));
}

/** `visit` gives what goes to a diagnostic's place, if the page shows that. */
export function messages(reply: Messages, visit?: (each: Diagnostic) => (() => void) | undefined): Child {
  const line = (severity: string) => (each: Diagnostic) => {
    const go = visit?.(each);
    const isElsewhere = each.file !== undefined && !each.file.startsWith("<");
    return h(
      "p",
      { class: `message ${severity}` },
      go
        ? button(`line ${each.line ?? 1}`, go, { class: "link" })
        : isElsewhere && h("span", { class: "place" }, `${each.file ?? ""}:${each.line ?? 1}`),
      withCode(each.message),
      each.hint &&
        h("span", { class: "hint" }, withCode(each.hint.replace(/with --(process|init)\b/, "under Options"))),
    );
  };
  const hidden = reply.errors.length + reply.warnings.length - mostShown;
  return [
    [...reply.errors.map(line("error")), ...reply.warnings.map(line("warning"))].slice(0, mostShown),
    hidden > 0 && note(`There are ${hidden} more.`),
    reply.stopped !== undefined && note(`Stopped with no answer: ${reply.stopped}.`, "warning"),
  ];
}
