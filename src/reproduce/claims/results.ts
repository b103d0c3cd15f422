import { unique } from "../../core/text.ts";
import { tokenize } from "../../languages/tokens.ts";
import type { Passage } from "./passages.ts";

/** What a report says the result should be, and what it is, each as the report spells it. */
export type Results = { expected: string[]; actual: string[] };

const GIVE =
  "(?:return|give|print|output|produce|yield|show|display|render|equal|say|get|see|become|result in|evaluate to|come to|add up to)";
const EXPECTS = [
  String.raw`(?<!n't |not |un|as |might |may )expect(?:ed|s|ing)?\b`,
  String.raw`(?:should|ought to|must(?! be)|supposed to|used to)(?: (?:have|instead|just|still|really))? (?:be(?:en)?|${GIVE}(?:e?d|n)?)\b`,
  String.raw`\b(?:I|we) want(?:ed)?\b|\bwant(?:ed)?:|\b(?:correct|right|desired) (?:result|answer|value|output)\b`,
  String.raw`^assert [\w.]+\([^\n=]{0,200}\) ===?`,
  "(?:期望|预期|預期|期待|应该|應該|应当|应)(?:的)?(?:结果|結果|输出|値|值)?(?:是|为|為|は|返回|得到|输出)?|기대(?:값| 결과)?",
  String.raw`erwarte\p{L}*|sollte|attend(?:u|ais)\p{L}*|devrait \p{L}+|espera(?:d[oa]|ba|va)|deber[ií]a \p{L}+|deveria \p{L}+|atteso|verwacht|ожида\p{L}+|должн[оа] \p{L}+`,
].join("|");
const GETS = String.raw`\b(?:actual(?:ly)?|got|observed|(?<!should |to |must )${GIVE}s|returned|gave|printed|(?:I|we) (?:get|see))\b|实际|實際|実際`;
/** What may stand between such words and their value. */
const FILLER = String.raw`(?:[\s:：=*_,]|->|(?:it|to|be|is|was|as|the|result|value|output|answer|string|number|behaviou?r|back|exactly|${GIVE}|wird|wäre|ich|war)\b){0,12}`;
/** No result stands in "should be 3 times faster", or in "I expected `total` to be quick". */
const NUMBER = String.raw`[$€£]?-?\d(?:[\w.,:/-]*\w)?%?(?=\s*$|[.,;!?)*。，]|\s+(?:but|and|instead|not|for|when|as|because|here|got|rather|since|sein|[(#/-])(?!\w))`;
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|\x60[^\x60\n]+\x60|\[[^\n]*?\]+(?![,\w]\s?[[\d])|\{[^\n]*\}|${NUMBER}|(?:true|false|none|null|nil|undefined)\b)(?! (?:to|would|will|is|function|method)\b)`;

const MAX_HEADING_LENGTH = 50;
const EXPECTED = new RegExp(`(?:${EXPECTS})${FILLER}(${VALUE})`, "giu");
const ACTUAL = new RegExp(`(?:${GETS})${FILLER}(${VALUE})`, "giu");
const INSTEAD = new RegExp(`(?:${GETS})${FILLER}${VALUE},? (?:instead of|rather than|not) (${VALUE})`, "giu");
const RAISES =
  /\b(?:should|ought to|expected(?: it)?(?: to)?) (?:raise|throw) (?:an? )?`?([A-Z]\w*(?:Error|Exception))\b/g;
const EITHER = new RegExp(`(?<![\\w.])(${NUMBER}|"[^"]*"|'[^']*'),? (?:instead of|rather than) (${VALUE})`, "iu");
const ONLY_A_VALUE = new RegExp(String.raw`^\s*(${VALUE})\.?\s*$`, "iu");
const STATES_A_VALUE = new RegExp(
  String.raw`^(?!.*(?:\bnot?\b|n't))[^.]{0,80}\b(?:is|${GIVE}s) (${VALUE})\.?\s*$`,
  "iu",
);
/** The "expected" of `TypeError: expected str` is the program's word. */
export const ERROR_LINE = /(?:error|exception|panic|warning|fail(?:ed|ure)?)[\w[\] ]{0,20}:/i;

const ERROR_MESSAGE = new RegExp(`${ERROR_LINE.source}.*?(?=[.;,] (?:I|it|but|which|this)\\b|$)`, "i");

export function saysExpected(sentence: string): boolean {
  return new RegExp(EXPECTS, "iu").test(sentence);
}

export function resultsIn(passages: readonly Passage[]): Results {
  const results: Results = { expected: [], actual: [] };
  for (const passage of passages) {
    const heading = headingOf(passage);
    const shown = passage.kind === "block" ? outputIn(passage.text) : valueStatedBy(passage.text);
    if (heading && shown) {
      results[heading].push(shown);
      continue;
    }
    for (const line of passage.text.split("\n")) {
      const isAllRemark = passage.kind === "prose" || line.startsWith("assert ");
      const remark = isAllRemark ? line : /(?:#|\/\/|^\s*expected\b.*:).*/i.exec(line)?.[0];
      const words = remark?.replace(ERROR_MESSAGE, "") ?? "";
      const find = (pattern: RegExp): string[] =>
        [...words.matchAll(pattern)].flatMap(([phrase, value = ""]) => (isOnlyAName(value, phrase) ? [] : value));
      const expected = [...find(EXPECTED), ...find(INSTEAD), ...find(RAISES)];
      results.expected.push(...(expected.length > 0 || passage.kind === "block" ? expected : rivalsIn(words)));
      results.actual.push(...find(ACTUAL));
    }
  }
  const plain = (values: string[]): string[] => unique(values.map((value) => value.replace(/^`(.*)`$/, "$1")));
  return { expected: plain(results.expected), actual: plain(results.actual) };
}

/** Under a heading, a line may be the value alone or a plain statement: "The price is 180." */
function valueStatedBy(line: string): string | undefined {
  const stated = saysExpected(line) ? undefined : STATES_A_VALUE.exec(line)?.[1];
  return ONLY_A_VALUE.exec(line)?.[1] ?? (stated && !isOnlyAName(stated, line) ? stated : undefined);
}

/** In "should be `async`" a word in code style names something. Only a result is returned or printed. */
function isOnlyAName(value: string, phrase: string): boolean {
  return /^`(?!true|false|none|null|nil)[a-z_][\w. *]*`$/i.test(value) && !new RegExp(`${GIVE}|:`, "i").test(phrase);
}

/** Which result the line before a passage announces, if any. */
export function headingOf({ lead }: Passage): keyof Results | null {
  const sentence = lead.split(/(?<=[.!?。]) /).at(-1) ?? "";
  if (!/[:：][*_ ]*$|^\s*(#|\*\*)|^[\p{L} ]{1,30}$/u.test(sentence)) return null;
  const lastOf = (words: string): number => [...sentence.matchAll(new RegExp(words, "giu"))].at(-1)?.index ?? -1;
  const [expects, gets] = [lastOf(EXPECTS), lastOf(`${GETS}|\\b(?:but|instead|however|now)\\b`)];
  // In "I expected this to work:" what follows is the input.
  if (expects > gets && sentence.length - expects > MAX_HEADING_LENGTH) return null;
  if (expects > gets) return /\b(work|pass|succeed|following code|able to)\b/i.test(sentence) ? null : "expected";
  return gets === -1 ? null : "actual";
}

/** What a block shows as printed: all of it, or in a session at a prompt, the answer to the last line typed. */
function outputIn(block: string): string | undefined {
  const answer = block.split(/^\s*(?:>>>|\.\.\.|\$|In \[\d+\]:) .*\n?/m).at(-1) ?? "";
  const isProgram = /^\s*(import|from|def|class|const|let|function|assert)\b|^\s*(print|console\.log)\(/m.test(answer);
  return isProgram ? undefined : answer.replace(/^Out\[\d+\]: /, "").trimEnd() || undefined;
}

/** "7 instead of 12", or in any language "total(4) gives 'a', not 'b'": one of the two is expected. */
function rivalsIn(sentence: string): string[] {
  const pair = EITHER.exec(sentence)?.slice(1);
  if (pair) return pair;
  const [, rest = ""] = /^[^()]{0,80}\w\([^()]*\)([^()]{0,100})$/.exec(sentence.replaceAll("`", "")) ?? [];
  const quoted = tokenize(rest, null).filter(({ kind }) => kind === "string");
  return quoted.length === 2 && !/\b(and|or|with|for|when)\b|和|或|\b[A-Z]{2,}\b/.test(rest.replace(/(["']).*?\1/g, ""))
    ? quoted.map(({ text }) => text)
    : [];
}
