import { wordsOf } from "../commands/words.ts";
import { shellLineOf } from "../core/command.ts";
import type { Check, Failure } from "../core/failure.ts";
import { textOf } from "../core/patch.ts";
import { type TestResult, testsWith } from "../core/test-run.ts";
import { escapeRegExp, mentions, unique } from "../core/text.ts";
import { isCode, tokenize } from "../languages/tokens.ts";
import { literalsOf, shapeOf, statementsOf, type Token } from "../syntax/tokens.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

/**
 * `path` is null for the command itself, and for the project's files, which the reproducer did not write. `typed` keeps
 * the spacing, for a shell's bare words such as `--help`, and has `§` for each string.
 */
export type TestStatement = { path: string | null; tokens: Token[]; shape: string; typed: string };

/** The part of a reproducer that can make it fail, and the text of the data files that it brings or names. */
export type TestCode = { statements: TestStatement[]; data: string[] };

export type FailedTest = { check: Pick<Check, "command" | "files"> } & Pick<Failure, "runs">;

const TEST_HEADER = /^\s*(?:(?:async )?def test|func Test|(?:await |t\.)?(?:it|test|specify)(?:\.\w+)?[( ]\s*["'`])/;
const TITLE = /(^| )(it|test|describe|specify|subtest|Run) (\( § ,|§ do)$/;
const ONLY_PRINTS = /^(print|console \. \w+|puts|fmt \. Print\w*|t \. Logf?) /;
const WITH_MESSAGE =
  /(\b(assert(True|False)?|ok) <[^,]*|\b(is|\w*[eE]quals?|assert_eq !) <(?! t ,)[^,]*,[^,]*), § >$|, msg = § >$|^t \. (Error|Fatal)f? < § (,[^§]*)?>$/;
const MAX_NESTED = 4;
const MAX_FILES = 10;

/** Leaves out comments, titles, messages, unused variables, and the tests that did not fail. */
export function testCodeOf({ check, runs: [run] }: FailedTest, snapshot: Snapshot): TestCode {
  const failed = testsWith("failed", run);
  const words = wordsOf(check.command);
  const own = new Map(check.files.map(({ path, after }) => [path, textOf(after)]));
  const named = unique([...failed.map(({ file }) => file), ...words.map((word) => snapshot.resolve(word))]);
  const existing = named.flatMap((path) => (path && !own.has(path) ? path : [])).slice(0, MAX_FILES);
  const read = (path: string): string => own.get(path) ?? snapshot.text(path) ?? "";
  const files = [...own.keys(), ...existing].map((path) => ({ path, text: read(path) }));
  const code = files.filter(({ path, text }) => isCode(path, text));

  const line = shellLineOf(check.command) ?? check.command.join(" ");
  const inline = words.filter((_, at) => /^(-[ceErp]|--eval)$/.test(words[at - 1] ?? ""));
  const statements = [line, ...inline].flatMap((text) => liveStatements(tokenize(text, null), null));
  for (const { path, text } of code) {
    const others = otherTestsIn(text, failed);
    const tokens = tokenize(text, path).filter(
      ({ line }) => !others.some(({ first, last }) => first < line && line <= last + 1),
    );
    statements.push(...liveStatements(tokens, own.has(path) ? path : null));
  }
  const fixtures = literalsOf(statements.flatMap(({ tokens }) => tokens))
    .flatMap((value) => (typeof value === "string" && /^[\w./-]+\.\w+$/.test(value) && snapshot.resolve(value)) || [])
    .flatMap((path) => (isCode(path, "") ? [] : (snapshot.text(path) ?? "")));
  return { statements, data: [...files.filter((file) => !code.includes(file)).map(({ text }) => text), ...fixtures] };
}

/** The rows of each test that did not fail: from its decorators, as far as the lines below are indented further. */
function otherTestsIn(text: string, failed: readonly TestResult[]): { first: number; last: number }[] {
  const lines = text.split("\n");
  const indentOf = (at: number): number => lines[at]?.search(/\S/) ?? 0;
  const tests = lines.flatMap((header, at) => {
    if (!TEST_HEADER.test(header) && !/^\s*(#\[test\]|@Test)\s*$/.test(lines[at - 1] ?? "")) return [];
    let [first, last] = [at, at];
    while (/^\s*@.*[\w)]$/.test(lines[first - 1] ?? "")) first--;
    while (last + 1 < lines.length && (indentOf(last + 1) === -1 || indentOf(last + 1) > indentOf(at))) last++;
    const hasFailed = failed.some(({ name }) => mentions(header.replaceAll("\\", ""), name));
    return [{ first, last, hasFailed, isNamedAtRunTime: /\$\{|%[sd]|["'] ?\+/.test(header) }];
  });
  const failing = tests.filter(({ hasFailed }) => hasFailed);
  const isApart = (test: (typeof tests)[number]) =>
    failing.every(({ first, last }) => test.last < first || last < test.first);
  return failing.length === 0 ? [] : tests.filter((test) => !test.isNamedAtRunTime && isApart(test));
}

function liveStatements(all: readonly Token[], path: string | null): TestStatement[] {
  const isTitle = (at: number): boolean => TITLE.test(shapeOf(all.slice(Math.max(0, at - 2), at + 2)));
  const live = all.filter(({ kind }, at) => kind !== "string" || !isTitle(at));
  const text = live.map((token) => token.text).join(" ");
  return statementsOf(live).flatMap((statement) => {
    const shape = shapeOf(statement);
    const variable = /^(?:(?:const|let|var) )?(\w+) = [^(]*$/.exec(shape)?.[1];
    const isUnused = variable && text.split(new RegExp(`\\b${variable}\\b`)).length === 2;
    if (shape === "§" || isUnused || (ONLY_PRINTS.test(shape) && !/\(.*\w \(/.test(shape))) return [];
    const tokens = withoutMessage(statement, shape);
    const typed = tokens.map((it, at) => typedAfter(tokens[at - 1], it)).join("");
    return { path, tokens, shape: shapeOf(tokens), typed };
  });
}

/** An assertion's last argument, where it only says what went wrong. */
function withoutMessage(statement: Token[], shape: string): Token[] {
  const last = statement.findLast(({ value }) => value !== undefined);
  if (last?.kind !== "string") return statement;
  let flat = shape.replace(/\(/, "<").replace(/\)( ;)?$/, ">");
  for (let pass = 0; pass < MAX_NESTED; pass++) flat = flat.replace(/[([{][^()[\]{}]*[)\]}]/g, "_");
  const isMessage = /^assert [^(.].* , §$/.test(shape) || WITH_MESSAGE.test(flat);
  return isMessage ? statement.filter((token) => token !== last) : statement;
}

function typedAfter(last: Token | undefined, { start, kind, text }: Token): string {
  return (last && last.start + last.text.length < start ? " " : "") + (kind === "string" ? "§" : text);
}

/** Whether `part` stands in `text` whole: 4.2 does not stand in -4.25. */
export function holds(text: string, part: string): boolean {
  if (!text.includes(part)) return false;
  const before = /^\d/.test(part) ? String.raw`(?<![\w.-])` : /^\w/.test(part) ? String.raw`(?<!\w)` : "";
  const after = /\w$/.test(part) ? String.raw`(?!\w|\.\d)` : "";
  return new RegExp(before + escapeRegExp(part) + after).test(text);
}
