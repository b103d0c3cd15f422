import { expect, test } from "vitest";
import { parseFile } from "../../src/languages/parse.ts";
import { applyEdit } from "../../src/syntax/edit.ts";
import { type Rewrite, rewriteLine, rewriteNode } from "../../src/syntax/rewrite.ts";
import { Source } from "../../src/syntax/source.ts";

async function rewritten(text: string, row: Rewrite, by: "nodes" | "tokens" = "nodes") {
  const parsed = await parseFile("a.py", text);
  const phrases = parsed?.language.repair?.advanced?.phrases;
  if (!parsed || !phrases) throw new Error("Python has no phrases");
  const source = new Source(parsed, false);
  const edits =
    by === "tokens"
      ? rewriteLine(source, 1, phrases, [row])
      : source.nodesOf(source.root).flatMap((node) => rewriteNode(source, node, [row]));
  return edits.map((edit) => applyEdit(text, edit));
}

test.each([
  ["a.b.size()", "$x.size|length()", "len($x)", ["len(a.b)"]],
  ["a.sizes()", "$x.size()", "len($x)", []],
  ["f(a, b)", "f($x)", "g($x)", []],
  ["f(a,b)", "f($$args)", "g($$args, 1)", ["g(a,b, 1)"]],
  ["f()", "f($$args)", "g($$args, 1)", ["g(1)"]],
  ["f(a).g(b)", "f($$args)", "h($$args)", ["h(a).g(b)"]],
  ["a = a + 1\nb = a + 1", "$x = $x + 1", "$x += 1", ["a += 1\nb = a + 1"]],
  ["xs.has(a or b)", "$xs.has($x)", "$x in $xs", ["(a or b) in xs"]],
  ["f(a - b)", "f($x)", "$x + 1", ["a - b + 1"]],
  ["f(a - b)", "f($x)", "1 - $x", ["1 - (a - b)"]],
  ["2 * f(a)", "f($x)", "$x + 1", ["2 * (a + 1)"]],
  ["(a + b).text()", "$x.text()", "str($x)", ["str(a + b)"]],
  ['f("$x")', "f($x)", "g($x)", ['g("$x")']],
])("in %j, %j becomes %j", async (text, pattern, template, expected) => {
  expect(await rewritten(text, [pattern, { [template]: 1 }])).toEqual(expected);
});

test.each([
  ["print a, b  # c", "print $$args\n", "print($$args)", ["print(a, b)  # c"]],
  ["if a in b if", "\nif", "for", ["for a in b if"]],
  ["a&&b && c", "&&", "and", ["a and b && c", "a&&b and c"]],
  ["elseif a", "else if", "elif", []],
])("on the line %j, which does not parse, %j becomes %j", async (text, pattern, template, expected) => {
  expect(await rewritten(text, [pattern, { [template]: 1 }], "tokens")).toEqual(expected);
});

test("a row's conditions narrow it", async () => {
  expect(await rewritten("f(a)\ng(a)", ["$f(a)", { $f: 1 }, { where: { f: /g/ } }])).toEqual(["f(a)\ng"]);
  expect(await rewritten("f(a)", ["$f(a)", { $f: 1 }, { when: () => false }])).toEqual([]);
});

test("a call with very many arguments is left alone", async () => {
  expect(await rewritten(`f(${"1,".repeat(5000)})`, ["f($$args)", { "g($$args)": 1 }])).toEqual([]);
});
