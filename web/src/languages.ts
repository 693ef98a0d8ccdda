/** Highlighting only: quia itself reads the text, and reports the errors. */

import { StreamLanguage } from "@codemirror/language";

interface Dialect {
  lineComment?: RegExp;
  commentMark?: string;
  blockComment?: [open: string, close: string];
  keywords?: string;
  /** Tried first, each with its style. */
  rules?: [RegExp, string][];
}

const directive: [RegExp, string] = [/#\s*(define|undef|include|ifdef|ifndef|if|elif|else|endif|error)\b/, "meta"];
const temporal = "A E X F G U W AX EX AF EF AG EG";

const rules: Dialect = {
  lineComment: /#|\/\//,
  commentMark: "#",
  keywords: "location for any all if else in",
  rules: [
    directive,
    [/(?<=^\s*)\w[\w ]*:(?=\s*(#.*)?$)/, "keyword"],
    [/(?<=^\s*)\[[^\]]*\]/, "typeName"],
    [/(?<=[\w+*-]\s*): (?![^{]*\}).*/, "comment"],
    [/\w+\+(?!\+|\s*[\w(])/, "inserted"],
    [/\w+-(?!-|\s*[\w(])/, "deleted"],
    [/>>/, "keyword"],
  ],
};
const smv: Dialect = {
  lineComment: /--/,
  commentMark: "--",
  blockComment: ["/--", "--/"],
  keywords: `${temporal} MODULE VAR IVAR FROZENVAR DEFINE CONSTANTS ASSIGN INIT TRANS INVAR FAIRNESS JUSTICE COMPASSION SPEC
    CTLSPEC LTLSPEC PSLSPEC INVARSPEC COMPUTE NAME MIN MAX ISA process array of boolean word signed unsigned case esac
    init next mod union in xor xnor self running`,
  rules: [directive],
};
const uppaal: Dialect = {
  lineComment: /\/\//,
  commentMark: "//",
  blockComment: ["/*", "*/"],
  keywords: `const int bool clock chan urgent broadcast commit meta typedef struct void scalar process state init trans guard
    sync assign select system return if else for while do forall exists sum and or not imply deadlock`,
};
const ccs: Dialect = {
  lineComment: /\*/,
  commentMark: "*",
  keywords: "agent set import tau",
  rules: [[/[A-Z]\w*/, "typeName"]],
};

const dialects: Partial<Record<string, Dialect>> = {
  rr: rules,
  mrr: rules,
  smv,
  nusmv: smv,
  xta: uppaal,
  ta: uppaal,
  ccs,
  xml: {
    ...uppaal,
    rules: [
      [/<[/?]?[a-z]+|[/?]?>/, "typeName"],
      [/&\w+;/, "meta"],
    ],
  },
  tck: {
    lineComment: /#/,
    commentMark: "#",
    keywords: "system event clock int process location edge sync initial invariant labels urgent committed provided do",
  },
  bnet: { lineComment: /#/, commentMark: "#", keywords: "targets factors" },
  aut: { keywords: "des" },
  dot: { ...uppaal, keywords: "strict digraph graph subgraph node edge" },
  requirements: {
    lineComment: /#|\/\//,
    commentMark: "#",
    keywords: `${temporal} mu nu sup inf`,
    rules: [[/\{[^{}]*\}/, "typeName"]],
  },
};

export function languageOf(extension: string): StreamLanguage<{ inComment: boolean }> {
  const dialect = dialects[extension] ?? {};
  const keywords = new Set(dialect.keywords?.split(/\s+/));
  const [open, close] = dialect.blockComment ?? [];
  return StreamLanguage.define({
    languageData: { commentTokens: { line: dialect.commentMark } },
    startState: (): { inComment: boolean } => ({ inComment: false }),
    token(stream, state) {
      // Unlike the stream's own method, this lets a rule look behind.
      const takes = (pattern: RegExp) => {
        const sticky = new RegExp(pattern, "y");
        sticky.lastIndex = stream.pos;
        return sticky.test(stream.string) && Boolean((stream.pos = sticky.lastIndex));
      };
      if (close && (state.inComment || (open && stream.match(open)))) {
        const ends = stream.skipTo(close) && stream.match(close);
        if (!ends) stream.skipToEnd();
        state.inComment = !ends;
        return "comment";
      }
      if (stream.eatSpace()) return null;
      for (const [pattern, style] of dialect.rules ?? []) if (takes(pattern)) return style;
      if (dialect.lineComment && takes(dialect.lineComment)) {
        stream.skipToEnd();
        return "comment";
      }
      if (takes(/"[^"]*"/)) return "string";
      if (takes(/\d\w*|(TRUE|FALSE|true|false)\b/)) return "number";
      if (takes(/\w+/)) return keywords.has(stream.current()) ? "keyword" : null;
      stream.next();
      return null;
    },
  });
}
