import { between, type Edit, insert, replace, type Span } from "../edit.ts";
import { enclosing } from "../syntax/parts.ts";
import type { Source } from "../syntax/source.ts";
import { nearest } from "./nearest.ts";
import { BAD_SYNTAX, type Remedy } from "./remedy.ts";
import { suspectLines, type Token } from "./tokens.ts";

const KEYWORDS: Record<string, string[]> = {
  python:
    "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield".split(
      " ",
    ),
  javascript:
    "async await break case catch class const continue default do else export extends finally for from function if import in instanceof let new of return switch throw try typeof var while yield".split(
      " ",
    ),
};

/** How other languages, or older versions of this one, say the same thing. */
const HABITS: Record<string, [RegExp, string][]> = {
  python: [
    [/\b(else ?if|elsif)\b/, "elif"],
    [/\belse(?= +[^ :])/, "elif"],
    [/\belif(?= *:)/, "else"],
    [/\b(function|func|fn|fun|define|void|public)\b/, "def"],
    [/\b(var|let|const|int|float|double|new|final) +(?=\w)/, ""],
    [/\bcatch\b/, "except"],
    [/\bthrow\b/, "raise"],
    [/\b(foreach|for each)\b/, "for"],
    [/\b(of|In|IN)\b/, "in"],
    [/ (then|do)\b:?/, ":"],
    [/\bprint +([^ (].*)$/, "print($1)"],
    [/\bexcept (\w+), (\w+)/, "except $1 as $2"],
    [/<>/, "!="],
    [/^(\s*)(?=\w+\([^()]*\)( -> [^:]+)?:)/, "$1def "],
    [/^(\s*def \w+) *:/, "$1():"],
    [/^(\s*)import (\w+) from ([\w.]+)/, "$1from $3 import $2"],
    [/^(\s*)(if|while)(?= \w+ in )/, "$1for"],
  ],
  javascript: [
    [/\b(elif|elseif|elsif)\b/, "else if"],
    [/\belse(?= *\()/, "else if"],
    [/\b(def|func|fn)\b/, "function"],
    [/\band\b/, "&&"],
    [/\bor\b/, "||"],
    [/\bnot +/, "!"],
    [/\b(int|float|double|string) +(?=\w)/, "let "],
    [/\bexcept\b/, "catch"],
    [/\braise\b/, "throw"],
    [/\b(if|while) ([^(].*) \{$/, "$1 ($2) {"],
    [/^(\s*)function (?=\w+\()/, "$1"],
  ],
};

export const keywords: Remedy = {
  slip: "a wrong keyword",
  errors: BAD_SYNTAX,
  *edits({ source, line: number, phrases }) {
    const known = KEYWORDS[phrases.language] ?? [];
    for (const { line, tokens, cost } of suspectLines(source, number)) {
      const code = between(line.startIndex, tokens.at(-1)?.endIndex ?? line.endIndex);
      for (const [habit, here] of HABITS[phrases.language] ?? []) yield* rewrite(source, code, habit, here, cost + 0.3);
      const words = tokens.filter(({ text }) => /^[A-Za-z]{2,}$/.test(text) && !known.includes(text));
      for (const word of words) {
        yield* respelt(word, known, cost);
        // A word before a value stands where only a keyword can.
        const next = tokens[tokens.indexOf(word) + 1]?.text ?? "";
        if (!source.isScript && /^\w/.test(next) && !known.includes(next))
          yield* known.map((keyword) => replace(word, keyword, cost + 3));
      }
    }
  },
};

export const missingAsync: Remedy = {
  slip: "`await` in a function that is not async",
  errors: [/^SyntaxError/],
  *edits({ source, line }) {
    const column = source.lines[line - 1]?.text.search(/\bawait\b/) ?? -1;
    const node = column === -1 ? null : source.root.descendantForPosition({ row: line - 1, column });
    const owner = node && enclosing(node, "function");
    if (owner && !owner.text.startsWith("async")) yield insert(owner.startIndex, "async ", 0.4);
  },
};

export const redeclaration: Remedy = {
  slip: "a name declared twice",
  errors: [/^SyntaxError: Identifier '[^']+' has already been declared/],
  edits: ({ source, line }) =>
    source.lines.slice(line - 1, line).flatMap((span) => [...rewrite(source, span, /\b(let|const) +/, "", 0.5)]),
};

function* rewrite(source: Source, span: Span, pattern: RegExp, replacement: string, cost: number): Iterable<Edit> {
  const text = source.text.slice(span.startIndex, span.endIndex);
  if (pattern.test(text)) yield replace(span, text.replace(pattern, replacement), cost);
}

function* respelt(word: Token, known: readonly string[], cost: number): Iterable<Edit> {
  for (const match of nearest(word.text, known))
    yield { ...replace(word, match.name, cost + match.cost), slip: "a misspelt keyword" };
  const stuck = known.find((keyword) => keyword.length > 2 && word.text.startsWith(keyword));
  if (stuck) yield insert(word.startIndex + stuck.length, " ", cost + 1.5);
}
