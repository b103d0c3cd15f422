import { mentions, unique } from "../core/text.ts";
import { parseFile } from "../languages/parse.ts";
import { argumentsOf, callAround } from "../syntax/calls.ts";
import { nameOf, takesParameters } from "../syntax/expressions.ts";
import type { Node } from "../syntax/grammar.ts";
import { within } from "../syntax/roles.ts";

const COMMENT = /^\s*(#(?!\[)|\/\/|\/?\*).*/gm;
const IMPORT =
  /^\s*(import|from|use|#include)\b.*|\brequire\([^)]*\)(?!\.\w+\()|\b(const|let|var) [^=\n]+=(?= *require\()/gm;
/** These say no more than that the code does not crash. */
const ONLY_NO_ERROR =
  /\bexpect\((?:(?!\bexpect\()[\s\S]){0,600}?\.(not\.(toThrow|to\.throw)|to\.not\.throw)\w*|\b(assert\w*|require)\.?(doesNot(Throw|Reject)|NotPanics|NoError|ifError)|\bassert True\b|\bassertTrue\(True\)|\bassert(\.ok)?\(true\)/gi;
/** These say no more than that there is a result. */
const ONLY_A_RESULT =
  /\bassert ((?! and ).)* is not None$|\bassert isinstance\([^()]*(\([^()]*\))?, \w+\)$|\bassert(IsNotNone|NotNull|IsInstance)\b|\bexpect\(.*\)\.(toBeDefined|not\.toBe(Null|Undefined))\(\)/gm;
const NAMED_AS_A_CHECK = /^_?(check|verify|eq|same|main|(assert|expect|test)\w*)$/i;
const ASSERTION = /(?<![a-z])assert|(?<!\.)\bexpect\s*[({.]|[.)]should\b/i;
/** In a test, whatever compares or fails on purpose does so to check. */
const CHECK_IN_A_TEST =
  /\b(raises|warns|raise|throw|die|panic|should\w*|must_\w+|refute\w*|EXPECT_\w+|REQUIRE|CHECK|is_deeply|cmp_ok)\b|\b_?(check|verify|compare|expect(?=\w)|equal|same|match|snapshot|fail)\w*\s*\(|^\s*(ok|is|like|eq)[ (]|\b(t|require)\.(?!Log|Run|Parallel|Helper|test|end|pass|plan|log)\w+\(|[eE]xit(Code =)?[ (]+(?!0\)|(\w+\.)?main\()[\w"']|\breturn 1;|>>> /m;
const COMPARISONS = [
  /\b(diff|cmp) |\bjq -e|\bassert/,
  /(^|[|!;]|&&|\bif) *[ef]?grep (?![^|]*\|(?!\|))/,
  /^(?!\s*(if|elif|while) .*\$\{?[A-Z#]).*(\[|\btest) .* (==?|!=|=~|-(eq|ne|lt|le|gt|ge)) /,
  /^[\s!]*(\[\[?|test) [^|&]*$/,
];
const MAX_HELPER_FILES = 20;

/** Whether test code, in any language, compares a value with what it should be. */
export function checksAValue(code: string): boolean {
  const bare = withoutNonChecks(code);
  return ASSERTION.test(bare) || CHECK_IN_A_TEST.test(bare) || /\/\/ Output:/.test(code);
}

/** Whether a line of shell compares, and does not merely filter its input or choose what runs next. */
export function compares(line: string): boolean {
  return !/^\s*#/.test(line) && COMPARISONS.some((pattern) => pattern.test(line));
}

type PathAndText = [path: string, text: string];

/** Whether the test of this name checks a value, itself or through a helper in its file or in one of `others`. */
export async function testChecksAValue(
  [path, text]: PathAndText,
  name: string,
  others: () => PathAndText[],
): Promise<boolean> {
  const own = await functionsIn([path, text]);
  const tests = own.filter((node) => labelOf(node) === name);
  if (tests.length === 0) return checksAValue(text);
  // Rust says `#[should_panic]` above the function.
  if (tests.some((test) => /should_panic/.test(test.previousSibling?.text ?? ""))) return true;
  const reached = reachedFrom(tests, own);
  if (reached.some(checksAValue)) return true;

  const called = unique(reached.join("\n").match(/\w+(?=\()/g) ?? []).filter((word) => word !== name);
  const defines = new RegExp(String.raw`\b(def |function |func |fn |void |const |exports\.)(${called.join("|")})\b`);
  const homes = others().filter(([other, code]) => other !== path && defines.test(code));
  const helpers = await Promise.all(homes.slice(0, MAX_HELPER_FILES).map(functionsIn));
  return reachedFrom(tests, [...own, ...helpers.flat()]).some(checksAValue);
}

/** The code of the tests, and of each helper that they come to. */
function reachedFrom(tests: readonly Node[], functions: readonly Node[]): string[] {
  const reached = new Set(tests.map(({ text }) => text));
  const helpers = functions.map((node) => ({ name: labelOf(node), text: node.text }));
  for (const code of reached) {
    for (const { name, text } of helpers) if (/^\w+$/.test(name) && mentions(code, name)) reached.add(text);
  }
  return [...reached];
}

/** Whether a program that stopped at `line` was in an assertion, or had one ahead in the same function. */
export async function assertsFrom(path: string, text: string, line: number): Promise<boolean> {
  const functions = await functionsIn([path, text]);
  const lines = text.split("\n");
  const owner = ownerOf(line - 1, functions);
  if (isPartOfTheProgram(owner)) return false;
  return lines.some(
    (code, row) => row >= line - 1 && ASSERTION.test(withoutNonChecks(code)) && ownerOf(row, functions) === owner,
  );
}

/** Whether an assertion at `line` states a rule for every input, and so does not say what any one should give. */
export async function guardsTheProgram(path: string, text: string, line: number): Promise<boolean> {
  return isPartOfTheProgram(ownerOf(line - 1, await functionsIn([path, text])));
}

function isPartOfTheProgram(owner: Node | undefined): boolean {
  return owner !== undefined && takesParameters(owner) && !NAMED_AS_A_CHECK.test(labelOf(owner));
}

function ownerOf(row: number, functions: readonly Node[]): Node | undefined {
  return functions.findLast(({ startPosition, endPosition }) => startPosition.row < row && row <= endPosition.row);
}

function withoutNonChecks(code: string): string {
  return code.replace(COMMENT, "").replace(IMPORT, "").replace(ONLY_NO_ERROR, "").replace(ONLY_A_RESULT, "");
}

async function functionsIn([path, text]: PathAndText): Promise<Node[]> {
  const file = await parseFile(path, text);
  return file ? within(file.root, "function") : [];
}

/** A function's name, without what it is a member of, or the title in `it("title", () => …)`. */
function labelOf(node: Node): string {
  const [title] = argumentsOf(callAround(node) ?? node.parent);
  return nameOf(node).replace(/.*\./, "") || (title?.text.slice(1, -1) ?? "");
}
