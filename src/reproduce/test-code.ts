import { wordsOf } from "../commands/words.ts";
import { shellLineOf } from "../core/command.ts";
import type { Failure } from "../core/failure.ts";
import { type FileChange, textOf } from "../core/patch.ts";
import { testsWith } from "../core/test-run.ts";
import { escapeRegExp, mentions } from "../core/text.ts";
import { isCode, tokenize } from "../languages/tokens.ts";
import { shapeOf, statementsOf, type Token } from "../syntax/tokens.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

/** `path` is null for the command itself, and for the project's files, which the reproducer did not write. */
export type TestStatement = { path: string | null; tokens: Token[] };

/** The part of a reproducer that can make it fail, and the text of the data files that it brings or names. */
export type TestCode = { statements: TestStatement[]; data: string[] };

const TEST_HEADER = /^\s*(?:(?:async )?def test|func Test|(?:await |t\.)?(?:it|test|specify)(?:\.\w+)?[( ]\s*["'`])/;
const TITLED = /^(it|test|describe|specify|subtest|Run)$/;
const ONLY_PRINTS = /^(print|console \. \w+|puts|fmt \. Print\w*|t \. Logf?) /;
const WITH_MESSAGE =
  /(\b(assert(True|False)?|ok) <[^,]*|\b(is|\w*[eE]quals?|assert_eq !) <(?! t ,)[^,]*,[^,]*), § >$|, msg = § >$|^t \. (Error|Fatal)f? < § (,[^§]*)?>$/;
const MAX_NESTED = 4;
const MAX_FILES = 10;

/** Leaves out comments, titles, messages, unused variables, and the tests that did not fail. */
export function testCodeOf({ check, runs: [run] }: Failure, snapshot: Snapshot): TestCode {
  const failed = testsWith("failed", run);
  const named = [...failed.map(({ file }) => file), ...wordsOf(check.command).map((word) => snapshot.resolve(word))];
  const existing = [...new Set(named)]
    .flatMap((path) => (path && !check.files.some((file) => file.path === path) ? [path] : []))
    .slice(0, MAX_FILES)
    .map((path): FileChange => ({ path, before: null, after: snapshot.read(path) }));
  const files = [...check.files, ...existing].map(({ path, after }) => ({ path, text: textOf(after) }));
  const code = files.filter(({ path, text }) => isCode(path, text));
  const names = failed.map(({ name }) => name);

  const line = shellLineOf(check.command) ?? check.command.join(" ");
  const words = wordsOf(check.command);
  const inline = words.filter((_, at) => /^(-[ceErp]|--eval)$/.test(words[at - 1] ?? ""));
  const statements = [
    ...[line, ...inline].flatMap((text) =>
      liveStatements(tokenize(text, null)).map((tokens) => ({ path: null, tokens })),
    ),
    ...code.flatMap(({ path, text }) => {
      const left = linesOfOtherTests(text, names);
      const tokens = tokenize(text, path).filter(({ line }) => !left.has(line));
      const isOwn = check.files.some((file) => file.path === path);
      return liveStatements(tokens).map((tokens) => ({ path: isOwn ? path : null, tokens }));
    }),
  ];
  const fixtures = statements
    .flatMap(({ tokens }) =>
      tokens.flatMap(({ value }) => (typeof value === "string" && /^[\w./-]+\.\w+$/.test(value) ? [value] : [])),
    )
    .flatMap((name) => snapshot.resolve(name) ?? [])
    .filter((path) => !isCode(path, ""))
    .map((path) => snapshot.text(path) ?? "");
  return { statements, data: [...files.filter((file) => !code.includes(file)).map(({ text }) => text), ...fixtures] };
}

/** A test reaches from its decorators as far as the lines below are indented further. */
function linesOfOtherTests(text: string, failed: readonly string[]): Set<number> {
  const lines = text.split("\n");
  const indentOf = (at: number): number => lines[at]?.search(/\S/) ?? 0;
  const tests = lines.flatMap((header, at) => {
    if (!TEST_HEADER.test(header) && !/^\s*(#\[test\]|@Test)\s*$/.test(lines[at - 1] ?? "")) return [];
    let [first, last] = [at, at];
    while (/^\s*@.*[\w)]$/.test(lines[first - 1] ?? "")) first--;
    while (last + 1 < lines.length && (indentOf(last + 1) === -1 || indentOf(last + 1) > indentOf(at))) last++;
    const hasFailed = failed.some((name) => mentions(header.replaceAll("\\", ""), name));
    return [{ first, last, hasFailed, isNamedAtRunTime: /\$\{|%[sd]|["'] ?\+/.test(header) }];
  });
  const failing = tests.filter(({ hasFailed }) => hasFailed);
  const others = tests.filter(
    (test) =>
      !test.isNamedAtRunTime &&
      failing.length > 0 &&
      !failing.some(({ first, last }) => first <= test.last && test.first <= last),
  );
  return new Set(
    others.flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at + 1)),
  );
}

function liveStatements(all: readonly Token[]): Token[][] {
  const tokens = all.filter(
    ({ kind }, at) =>
      !(
        kind === "string" &&
        all[at - 1]?.text === "(" &&
        TITLED.test(all[at - 2]?.text ?? "") &&
        all[at + 1]?.text === ","
      ),
  );
  const text = tokens.map((token) => token.text).join(" ");
  return statementsOf(tokens).flatMap((statement) => {
    const shape = shapeOf(statement);
    const variable = /^(?:(?:const|let|var) )?(\w+) = [^(]*$/.exec(shape)?.[1];
    const isUnused = variable && text.split(new RegExp(`\\b${variable}\\b`)).length === 2;
    if (shape === "§" || isUnused || (ONLY_PRINTS.test(shape) && !/\(.*\w \(/.test(shape))) return [];
    return [withoutMessage(statement)];
  });
}

/** An assertion's last argument, where it only says what went wrong. */
function withoutMessage(statement: Token[]): Token[] {
  const shape = shapeOf(statement);
  const last = statement.findLast(({ value }) => value !== undefined);
  if (last?.kind !== "string") return statement;
  let flat = shape.replace(/\(/, "<").replace(/\)( ;)?$/, ">");
  for (let pass = 0; pass < MAX_NESTED; pass++) flat = flat.replace(/[([{][^()[\]{}]*[)\]}]/g, "_");
  const isMessage = /^assert [^(.].* , §$/.test(shape) || WITH_MESSAGE.test(flat);
  return isMessage ? statement.filter((token) => token !== last) : statement;
}

/** A statement as it was typed, for a shell's bare words such as `--help`. Numbers and strings are judged as such. */
export function spelling({ tokens }: TestStatement): string {
  return tokens
    .map((token, at) => {
      const last = tokens[at - 1];
      const gap = last && last.start + last.text.length < token.start ? " " : "";
      return gap + (token.kind === "string" ? "§" : token.text);
    })
    .join("");
}

/** Whether `part` stands in `text` whole: 4.2 does not stand in -4.25. */
export function holds(text: string, part: string): boolean {
  if (!text.includes(part)) return false;
  const before = /^\d/.test(part) ? String.raw`(?<![\w.-])` : /^\w/.test(part) ? String.raw`(?<!\w)` : "";
  const after = /\w$/.test(part) ? String.raw`(?!\w|\.\d)` : "";
  return new RegExp(before + escapeRegExp(part) + after).test(text);
}
