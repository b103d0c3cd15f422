import { type Node, type ParsedFile, parseFile } from "../code/parse.ts";
import { field, nodesOfType } from "../code/syntax.ts";
import { mentions } from "../core/text.ts";

const COMMENT = /^\s*(#(?!\[)|\/\/|\/?\*).*/gm;
const IMPORT =
  /^\s*(import|from|use|#include)\b.*|\brequire\([^)]*\)(?!\.\w+\()|\b(const|let|var) [^=\n]+=(?= *require\()/gm;
/** These say no more than that the code does not crash. */
const ONLY_NO_ERROR =
  /\bexpect\((?:(?!\bexpect\()[\s\S]){0,600}?\.(not\.(toThrow|to\.throw)|to\.not\.throw)\w*|\b(assert\w*|require)\.?(doesNot(Throw|Reject)|NotPanics|NoError|ifError)|\bassert True\b|\bassertTrue\(True\)|\bassert(\.ok)?\(true\)/gi;
const ASSERTION = /(?<![a-z])assert|(?<!\.)\bexpect\s*[({.]|[.)]should\b/i;
/** In a test, whatever compares or fails on purpose does so to check. */
const CHECK_IN_A_TEST =
  /\b(raises|warns|raise|throw|die|panic|should\w*|must_\w+|refute\w*|EXPECT_\w+|REQUIRE|CHECK|is_deeply|cmp_ok)\b|\b_?(check|verify|compare|expect_|equal|same|match|snapshot|fail)\w*\s*\(|^\s*(ok|is|like|eq)[ (]|\b(t|require)\.(?!Log|Run|Parallel|Helper|test|end|pass|plan|log)\w+\(|[eE]xit(Code =)?[ (]+(?!0\))[\w"']|\breturn 1;|>>> /m;

/** Whether test code, in any language, compares a value with what it should be. */
export function checksAValue(code: string): boolean {
  const bare = withoutAsides(code);
  return ASSERTION.test(bare) || CHECK_IN_A_TEST.test(bare) || /\/\/ Output:/.test(code);
}

/** Whether the test of this name checks a value, itself or through a helper in its file. */
export async function testChecksAValue(path: string, text: string, name: string): Promise<boolean> {
  const file = await parseFile(path, text);
  const tests = file ? functionsOf(file).filter((node) => nameOf(node) === name) : [];
  if (!file || tests.length === 0) return checksAValue(text);
  const reached = new Set(tests.map(({ text }) => text));
  const helpers = functionsOf(file).map((node) => ({ name: nameOf(node), text: node.text }));
  for (const code of reached) {
    for (const helper of helpers) if (helper.name && mentions(code, helper.name)) reached.add(helper.text);
  }
  // Rust says `#[should_panic]` above the function.
  return [...reached].some(checksAValue) || tests.some((test) => /should_panic/.test(test.previousSibling?.text ?? ""));
}

/** Whether a program that stopped at `line` was in an assertion, or had one ahead in the same function. */
export async function assertsFrom(path: string, text: string, line: number): Promise<boolean> {
  const file = await parseFile(path, text);
  const lines = text.split("\n");
  if (!file) return ASSERTION.test(withoutAsides(lines.slice(line - 1).join("\n")));
  const functions = functionsOf(file);
  const ownerOf = (row: number): Node | undefined =>
    functions.findLast(({ startPosition, endPosition }) => startPosition.row < row && row <= endPosition.row);
  const owner = ownerOf(line - 1);
  return lines.some((code, row) => row >= line - 1 && ASSERTION.test(withoutAsides(code)) && ownerOf(row) === owner);
}

function withoutAsides(code: string): string {
  return code.replace(COMMENT, "").replace(IMPORT, "").replace(ONLY_NO_ERROR, "");
}

function functionsOf({ root, language }: ParsedFile): Node[] {
  return nodesOfType(root, language.nodes.functions);
}

/** A function's own name, its variable's, or the title in `it("title", () => …)`. */
function nameOf(node: Node): string {
  const { parent } = node;
  const title = parent?.type === "arguments" ? parent.firstNamedChild?.text.slice(1, -1) : undefined;
  return (field(node, "name") ?? field(parent, "name"))?.text ?? title ?? "";
}
