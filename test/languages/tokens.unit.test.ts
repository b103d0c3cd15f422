import { expect, it } from "vitest";
import { tokenize } from "../../src/languages/tokens.ts";
import { FileDiff } from "../../src/verify/forced/changes.ts";

it.each([
  ["a.py", "f(-1, R'#') # note", "f ( -1 , R'#' )"],
  ["a.rs", "&'a str /* note */ 'b'", "& ' a str 'b'"],
  ["a.lua", "x = 1 -- note", "x = 1"],
  ["a.sh", "echo $# # note", "echo $ #"],
])("reads %s by its own comments and quotes", (path, code, tokens) => {
  expect(tokenize(code, path).map(({ text }) => text)).toEqual(tokens.split(" "));
});

it.each([
  ["a.py", "x = n -1 # one", "x = n - 1 # two", false],
  ["a.py", "x = 'a'", 'x = "a"', false],
  ["a.sh", "x='$a'", 'x="$a"', true],
  ["a.sh", "open page#top", "open page#end", true],
  ["a.py", "x + = 1", "x += 1", true],
  ["a.css", "color: #fff", "color: #000", true],
  ["a.php", "f();\n#[Pure]", "f();\n#[Other]", true],
])("in %s, whether %j and %j differ as code", (path, was, is, differs) => {
  expect(new FileDiff(path, was, is).changes.length > 0).toBe(differs);
});
