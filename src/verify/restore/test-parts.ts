import { firstLine, mentions } from "../../core/text.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, nodesOfType } from "../../syntax/tree.ts";

/** A stretch of a source file that tests the rest. `key` is the same in two versions of the file. */
export type Part = { key: string; start: number; end: number; text: string; isDocumentation: boolean };

const ASSERTS = /\b(assert|expect\()/;
const TEST_CALL = /^(await )?(describe|suite|test|it|before\w*|after\w*)\b[\w.]*\(|^if \(import\.meta\.vitest/;
const TEST_ATTRIBUTE = /^#\[(cfg\((all\(|any\()?test\b|[\w:]*test\b)/;

/** In the order of the file, and none inside another. */
export function testPartsOf(file: ParsedFile, isCollected: boolean): Part[] {
  const found =
    file.language.name === "rust"
      ? [...rustTests(file), ...rustDoctests(file)]
      : [...topLevelTests(file, isCollected), ...pythonDoctests(file)];
  const parts: Part[] = [];
  for (const part of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (part.start >= (parts.at(-1)?.end ?? 0)) parts.push(part);
  }
  return parts;
}

function topLevelTests(file: ParsedFile, isCollected: boolean): Part[] {
  if (!/^(python|javascript|typescript)$/.test(file.language.name)) return [];
  const statements = file.root.namedChildren;
  const tests = statements.filter((node) =>
    isCollected ? isTest(node) : node.text.startsWith("if (import.meta.vitest"),
  );
  const others = statements.filter((node) => !tests.includes(node));
  // A constant that only the tests use holds their input or what they expect.
  const data = others.filter((node) => {
    const name = constantNameOf(node);
    const uses = (user: Node): boolean => name !== null && user !== node && mentions(user.text, name);
    return tests.some(uses) && !others.some(uses);
  });
  return [...tests, ...data].map((node) => partOf(file, node, node, keyOf(node), false));
}

function isTest(node: Node): boolean {
  const { text } = node;
  if (/import|comment/.test(node.type) || /\brequire\(/.test(firstLine(text))) return false;
  if (TEST_CALL.test(text) || /^(pytestmark|test\w*) *=|^@[\w.]*fixture/.test(text)) return true;
  if (/^(async )?def (test|setup|teardown|load_tests)|^class (Test|\w+\([\w.]*TestCase)/.test(headOf(node)))
    return true;
  // Code that asserts and gives nothing back is a helper of the tests.
  return ASSERTS.test(text) && !/\breturn +\S|^class |^export /.test(text);
}

/** The first line of a statement, below any decorators. */
function headOf(node: Node): string {
  return firstLine((node.childForFieldName("definition") ?? node).text);
}

function keyOf(node: Node): string {
  return constantNameOf(node) ?? /^(?:async )?(?:def|class|function) \w+/.exec(headOf(node))?.[0] ?? headOf(node);
}

function constantNameOf({ text }: Node): string | null {
  const [, name = null, value = ""] = /^(?:const |let |var )?(\w+) *= *(.*)/.exec(text) ?? [];
  return /=>|\b(function|lambda|require|class)\b/.test(value) ? null : name;
}

function pythonDoctests(file: ParsedFile): Part[] {
  if (file.language.name !== "python") return [];
  const docstrings = nodesOfType(file.root, ["string"]).filter((node) => node.parent?.type === "expression_statement");
  return docstrings
    .filter((node) => node.text.includes(">>>"))
    .map((node) => partOf(file, node, node, placeOf(node), true));
}

function rustTests(file: ParsedFile): Part[] {
  const attributes = nodesOfType(file.root, ["attribute_item"]).filter((node) => TEST_ATTRIBUTE.test(node.text));
  return attributes.flatMap((attribute) => {
    let first = attribute;
    while (first.previousNamedSibling?.type === "attribute_item") first = first.previousNamedSibling;
    const item = itemAfter(attribute);
    return item ? [partOf(file, first, item, `${item.type} ${placeOf(item)}`, false)] : [];
  });
}

function rustDoctests(file: ParsedFile): Part[] {
  const isDoc = (node: Node | null): node is Node => node?.type === "line_comment" && /^\/\/[/!]/.test(node.text);
  const firsts = nodesOfType(file.root, ["line_comment"]).filter(
    (node) => isDoc(node) && !isDoc(node.previousNamedSibling),
  );
  return firsts.flatMap((first) => {
    let last = first;
    while (isDoc(last.nextNamedSibling)) last = last.nextNamedSibling;
    const item = first.text.startsWith("//!") ? first : itemAfter(last);
    const part = partOf(file, first, last, `documentation of ${item && placeOf(item)}`, true);
    return part.text.includes("```") ? [part] : [];
  });
}

function itemAfter(node: Node): Node | null {
  let next = node.nextNamedSibling;
  while (next && /^attribute_item$|comment$/.test(next.type)) next = next.nextNamedSibling;
  return next;
}

/** The names of a node and of the definitions around it. */
function placeOf(node: Node): string {
  return [node, ...ancestorsOf(node)].flatMap((scope) => scope.childForFieldName("name")?.text ?? []).join(" in ");
}

function partOf({ text }: ParsedFile, first: Node, last: Node, key: string, isDocumentation: boolean): Part {
  const [start, end] = [first.startIndex, last.endIndex];
  return { key, start, end, text: text.slice(start, end), isDocumentation };
}
