import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { declaredNames } from "../../../src/diagnose/retrieve/declared-names.ts";
import { roleOf } from "../../../src/diagnose/retrieve/file-roles.ts";
import { readQuery } from "../../../src/diagnose/retrieve/query.ts";
import { termsOf } from "../../../src/diagnose/retrieve/terms.ts";

describe("terms", () => {
  it.each([
    ["parseHTTPHeaders", ["parse_http_headers", "pars", "http", "header"]],
    ["_parse_http_headers", ["parse_http_headers", "pars", "http", "header"]],
    ["E1101 utf8 x 42 404", ["e1101", "utf8", "404"]],
    ["größe—Ошибка", ["größe", "ошибка"]],
    ["调用total失败了", ["调用", "total", "失败", "败了"]],
  ])("of %s", (text, terms) => {
    expect(termsOf(text)).toEqual(terms);
  });

  it("never hold what the full-text index would split, fold or read as syntax", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.string()) }), (text) => {
        for (const term of termsOf(text)) expect(term).toMatch(/^[a-z0-9_\u0080-\uffff]+$/);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

it.each([
  ["    async def total(self):", "total"],
  ["export default class Cart {", "Cart"],
  ["func (c *Cart) Total() int {", "Total"],
  ["pub(crate) fn total() {", "total"],
  ["Cart.prototype.total = function () {", "total"],
  ["export const total = (rate: number): number => {", "total"],
  ["  public List<Item> items(int limit) throws IOException {", "items"],
  ["static char *trim(char *text) {", "trim"],
  ["  def self.total", "total"],
  ["LIMIT = 10", "LIMIT"],
  ["    local = 10", undefined],
  ["  if (total(rate)) {", undefined],
  ["  } else if (ready) {", undefined],
  ['const fs = require("fs");', undefined],
])("the line %j declares %s", (line, name) => {
  for (const ending of ["\n", " \r\n"]) expect(declaredNames(line + ending)).toEqual(name ? [name] : []);
});

it.each([
  ["src/main/java/com/example/Cart.java", "source"],
  ["src/cart.c", "source"],
  ["examples/cart.py", "aside"],
  ["static/jquery-3.5.1.js", "aside"],
  ["types/cart.d.ts", "aside"],
  ["cart_test.go", "test"],
  ["README.md", "other"],
])("the role of %s is %s", (path, role) => {
  expect(roleOf(path)).toBe(role);
});

it("reads long runs of any one thing without getting stuck", () => {
  for (const unit of ["a", "A", " ", "a ", "a.", "a(", "<!--", "1.", "汉", "-", "a: "]) {
    const text = `title\n${unit.repeat(200_000)}!`;
    expect(readQuery(text).lines[0]).toBe("title");
    expect(declaredNames(text)).toEqual([]);
  }
});
