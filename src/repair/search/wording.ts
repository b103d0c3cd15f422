import { distance } from "fastest-levenshtein";
import { unique } from "../../core/text.ts";
import { between, type Edit, replace } from "../../syntax/edit.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is } from "../../syntax/roles.ts";

const WORD = /\p{L}{4,}/gu;
const LITERAL = /"([^"\n]*)"|'([^'\n]*)'/g;
const MAX_KNOWN = 2000;

/** The words and strings of the failing tests, which may spell rightly what the code misspells. */
export class Wording {
  private readonly words: string[];
  private readonly literals: string[];

  constructor(tests: string) {
    this.literals = unique(Array.from(tests.matchAll(LITERAL), ([, a, b]) => a ?? b ?? "")).slice(0, MAX_KNOWN);
    this.words = unique(this.literals.join(" ").match(WORD) ?? []).slice(0, MAX_KNOWN);
  }

  *respell(node: Node): Iterable<Edit> {
    if (!is(node, "string")) return;
    for (const { 0: word, index } of node.text.matchAll(WORD)) {
      const span = between(node.startIndex + index, node.startIndex + index + word.length);
      for (const meant of nearly(word, this.words)) yield replace(span, meant, 2.8);
    }
    const inside = between(node.startIndex + 1, node.endIndex - 1);
    for (const meant of nearly(node.text.slice(1, -1), this.literals)) yield replace(inside, meant, 3.2);
  }
}

/** Only a slip of the finger: a string that differs by more would be the test's answer, copied. */
function nearly(typed: string, known: readonly string[]): string[] {
  const most = typed.length < 6 ? 1 : 2;
  const isNear = (other: string): boolean =>
    Math.abs(other.length - typed.length) <= most && other !== typed && distance(typed, other) <= most;
  return typed.length < 4 ? [] : known.filter(isNear).slice(0, 3);
}
