/** @module-tag slow */
import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";

needs("bwrap", "ruby");

test.each([
  ["a range's end", "(1...n).sum", "(1..n).sum", "[0, 1, 3, 6]"],
  ["an operator", "n - 10", "n + 10", "[10, 11, 12, 13]"],
  ["a constant", "n * 61", "n * 60", "[0, 60, 120, 180]"],
  ["a boundary", "%w[a b c d e][n + 1]", "%w[a b c d e][n]", "%w[a b c d]"],
])("the search repairs %s", async (_, wrong, right, expected) => {
  const root = plainFolder({
    "f.rb": `def f(n)\n  ${wrong}\nend\n`,
    "f_test.rb": `require "minitest/autorun"
require_relative "f"
class FTest < Minitest::Test
  ${expected}.each_with_index { |value, n| define_method("test_#{n}") { assert_equal value, f(n) } }
end
`,
  });
  const { result } = await darnIn(root).json(["fix", "--model", "none", "--", "ruby", "f_test.rb"]);
  expect(result.verdict, result.reason).toBe("verified");
  expect(result.patch).toContain(`+  ${right}\n`);
});
