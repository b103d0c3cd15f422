import { expect, it } from "vitest";
import { reportsSyntaxError } from "../../src/languages/syntax-errors.ts";

it.each([
  ["a.py", "IndentationError: unexpected indent", true],
  ["a.sh", "a.sh: line 6: syntax error: unexpected end of file", true],
  ["A.java", "A.java:4: error: ';' expected", true],
  ["a.rs", "error: this file contains an unclosed delimiter", true],
  ["Makefile", "Makefile:2: *** missing separator.  Stop.", true],
  ["package.json", "npm error code EJSONPARSE", true],
  ["pyproject.toml", "tomllib.TOMLDecodeError: Invalid value (at line 1, column 5)", true],
  ["a.js", "SyntaxError: Unexpected token 'x', \"x\" is not valid JSON", false],
  ["a.py", "tomllib.TOMLDecodeError: Invalid value (at line 1, column 5)", false],
  ["a.test.js", "AssertionError: expected 'a' to equal 'b'", false],
  ["a.rs", "expected `i32`, found `&str`", false],
  ["a.sh", "a.sh: line 2: [: x: integer expression expected", false],
])("for %s, whether %j is an error of syntax", (path, output, isOne) => {
  expect(reportsSyntaxError(output, path)).toBe(isOne);
});
