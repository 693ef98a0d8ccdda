import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { languageOf } from "./languages";
import type { Diagnostic, Messages } from "./protocol";

const styled = ["keyword", "comment", "number", "string", "typeName", "meta", "inserted", "deleted"] as const;
const highlighting = HighlightStyle.define(styled.map((name) => ({ tag: tags[name], class: `code-${name}` })));

export interface EditorOptions {
  /** What diagnostics call the text. */
  file: string;
  label: string;
  language: string;
  hint: string;
  onChange: (text: string) => void;
}

export class Editor {
  private readonly view: EditorView;

  constructor(
    text: string,
    private readonly options: EditorOptions,
  ) {
    // A file keeps its line ends, unless it mixes them.
    const isCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    const textOf = (state: EditorState) => state.doc.sliceString(0, undefined, isCrlf ? "\r\n" : "\n");
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      highlightActiveLine(),
      highlightSelectionMatches(),
      placeholder(options.hint),
      syntaxHighlighting(highlighting),
      languageOf(options.language),
      EditorView.lineWrapping,
      // The page takes Mod-Enter, and Tab is left to move the focus.
      keymap.of([
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": options.label }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) options.onChange(textOf(update.state));
      }),
    ];
    this.view = new EditorView({ state: EditorState.create({ doc: text, extensions }) });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  appendLines(text: string): void {
    const { doc } = this.view.state;
    const insert = (doc.line(doc.lines).length > 0 ? "\n" : "") + text;
    this.view.dispatch({ changes: { from: doc.length, insert }, effects: EditorView.scrollIntoView(doc.length) });
  }

  /** Underlines those that are about this text. */
  mark({ errors, warnings }: Messages): void {
    const marks = (all: Diagnostic[], severity: Mark["severity"]) =>
      all.flatMap((each) => {
        const range = this.rangeOf(each);
        return range ? [{ ...range, severity, message: each.message + (each.hint ? `\n${each.hint}` : "") }] : [];
      });
    this.view.dispatch(setDiagnostics(this.view.state, [...marks(errors, "error"), ...marks(warnings, "warning")]));
  }

  /** What puts the cursor on a diagnostic, if it is about this text. */
  visit(diagnostic: Diagnostic): (() => void) | undefined {
    if (!this.rangeOf(diagnostic)) return undefined;
    return () => {
      this.view.dispatch({ selection: { anchor: this.rangeOf(diagnostic)?.from ?? 0 }, scrollIntoView: true });
      this.view.focus();
    };
  }

  destroy(): void {
    this.view.destroy();
  }

  private rangeOf({ file, line, column = 1 }: Diagnostic): { from: number; to: number } | undefined {
    if (file !== this.options.file || line === undefined) return undefined;
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    // Columns count characters, and the editor counts UTF-16 units.
    const before = Array.from(text)
      .slice(0, column - 1)
      .join("").length;
    return { from: from + before, to: from + before + (/^(\w+|\S+)/.exec(text.slice(before))?.[0].length ?? 0) };
  }
}
