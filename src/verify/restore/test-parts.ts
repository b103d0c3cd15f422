import { firstLine, mentions } from "../../core/text.ts";
import type { InlineTests } from "../../languages/facts/verifier.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { isDocstring } from "../../syntax/statements.ts";
import { ancestorsOf, field } from "../../syntax/tree.ts";

/** A stretch of a source file that tests the rest. `key` is the same in two versions of the file. */
type TestPart = { key: string; start: number; end: number; isDocumentation: boolean };

const ASSERTS = /\b(assert|expect\()/;

/** In the order of the file, and none inside another. */
export function testPartsOf(file: ParsedFile, isCollected: boolean): TestPart[] {
  const facts = file.language.verifier.inlineTests;
  if (!facts) return [];
  const found = [topLevelTests(file.root, facts, isCollected), decoratedTests(file.root, facts), doctests(file, facts)];
  const parts: TestPart[] = [];
  for (const part of found.flat().sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (part.start >= (parts.at(-1)?.end ?? 0)) parts.push(part);
  }
  return parts;
}

function topLevelTests(root: Node, { statement, collected }: InlineTests, isCollected: boolean): TestPart[] {
  const tests = root.namedChildren.filter(
    (node) => statement?.test(node.text) || (isCollected && collected && isTest(node, collected)),
  );
  const others = root.namedChildren.filter((node) => !tests.includes(node));
  // A constant that only the tests use holds their input or what they expect.
  const data = others.filter((node) => {
    const name = constantNameOf(node);
    const uses = (user: Node): boolean => name !== null && user !== node && mentions(user.text, name);
    return tests.some(uses) && !others.some(uses);
  });
  const keyOf = (node: Node): string =>
    constantNameOf(node) ?? /^(?:async )?(?:def|class|function) \w+/.exec(headOf(node))?.[0] ?? headOf(node);
  return [...tests, ...data].map((node) => partOf(node, node, keyOf(node), false));
}

function isTest(node: Node, collected: RegExp): boolean {
  const { text } = node;
  if (is(node, "import", "comment") || /\brequire\(/.test(firstLine(text))) return false;
  // Code that asserts and gives nothing back is a helper of the tests.
  const isHelper = ASSERTS.test(text) && !/\breturn +\S|^class |^export /.test(text);
  return isHelper || collected.test(text) || collected.test(headOf(node));
}

/** The first line of a statement, below any decorators. */
function headOf(node: Node): string {
  return firstLine((field(node, "definition") ?? node).text);
}

function constantNameOf({ text }: Node): string | null {
  const [, name = null, value = ""] = /^(?:const |let |var )?(\w+) *= *(.*)/.exec(text) ?? [];
  return /=>|\b(function|lambda|require|class)\b/.test(value) ? null : name;
}

function decoratedTests(root: Node, { decorator }: InlineTests): TestPart[] {
  const isOuter = (node: Node): boolean => is(node, "decorator") && !node.text.startsWith("#!");
  return within(root, "decorator").flatMap((node) => {
    const item = decorator?.test(node.text) && itemAfter(node);
    return item ? partOf(endOfRun(node, "previous", isOuter), item, `${item.type} ${placeOf(item)}`, false) : [];
  });
}

/** Docstrings with a `>>>` prompt, and runs of comments with a fenced example. */
function doctests({ root, text }: ParsedFile, { docComment }: InlineTests): TestPart[] {
  const docstrings = within(root, "string").filter(
    (node) => node.parent && isDocstring(node.parent) && node.text.includes(">>>"),
  );
  const isDoc = (node: Node | null): boolean => is(node, "comment") && !!docComment?.test(node?.text ?? "");
  const firsts = within(root, "comment").filter((node) => isDoc(node) && !isDoc(node.previousNamedSibling));
  const comments = firsts.flatMap((first) => {
    const last = endOfRun(first, "next", isDoc);
    // `//!` documents what it stands in.
    const item = first.text.startsWith("//!") ? first : itemAfter(last);
    const hasExample = text.slice(first.startIndex, last.endIndex).includes("```");
    return hasExample ? partOf(first, last, `documentation of ${item && placeOf(item)}`, true) : [];
  });
  return [...docstrings.map((node) => partOf(node, node, placeOf(node), true)), ...comments];
}

/** The furthest sibling in one direction up to which all of them fit. */
function endOfRun(node: Node, direction: "previous" | "next", fits: (node: Node) => boolean): Node {
  let end = node;
  for (let at = end[`${direction}NamedSibling`]; at && fits(at); at = at[`${direction}NamedSibling`]) end = at;
  return end;
}

function itemAfter(node: Node): Node | null {
  return endOfRun(node, "next", (next) => is(next, "decorator", "comment")).nextNamedSibling;
}

/** The names of a node and of the definitions around it. */
function placeOf(node: Node): string {
  return [node, ...ancestorsOf(node)].flatMap((scope) => field(scope, "name")?.text ?? []).join(" in ");
}

function partOf(first: Node, last: Node, key: string, isDocumentation: boolean): TestPart {
  return { key, start: first.startIndex, end: last.endIndex, isDocumentation };
}
