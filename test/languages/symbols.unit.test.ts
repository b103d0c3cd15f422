import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { FileFinder } from "../../src/core/file-finder.ts";
import { importedFiles, outlineOf } from "../../src/languages/outline.ts";

const PYTHON = `import json
from . import tax
from shop.util.money import round_up as up

LIMIT = 10

class Cart(Base):
    """A basket of goods.

    More words."""

    @property
    def total(self,
              rate):  # gross
        local = 1
        return local
`;

const TYPESCRIPT = `import { a } from "./a.js";
export * from "../lib";
const b = require("./b"), fs = require("fs");
/**
 * Adds two numbers.
 */
export const add = (x: number, y: number): number => {
  const sum = x + y;
  return import("./lazy.ts");
};
export interface Shape { area(): number }
class Box { open = () => {}; close() {} }
Reader.prototype.read = function (size) {};
module.exports = function parse(text) {};
`;

const GO = `package cart
import ("fmt"; "example.com/shop/internal/tax")
const Limit = 10
// Cart holds goods.
// It is not safe to share.
type Cart struct {
	items []int
}
func (c *Cart) Total() int { var n = 0; return n }
`;

const RUST = `use crate::util::{money, round};
use super::tax::rate as r;
use std::fmt;
mod lines;
/// Holds goods.
#[derive(Debug)]
pub struct Cart<T> { items: Vec<T> }
impl<T> Cart<T> {
    pub fn total(&self) -> u32 { 0 }
}
`;

const JAVA = `import static shop.Tax.rate;
import java.util.List;
public class Cart {
  static final int LIMIT = 10;
  /** Sums the goods. */
  public int total(int rate) { int n = 0; return n; }
}
`;

const SHELL = `source "$(dirname "$0")/lib.sh"\nLIMIT=10\n# Prints the sum.\ntotal() {\n  n=1\n}\n`;

async function described(path: string, text: string) {
  const { definitions } = await outlineOf(path, text);
  return definitions.map(
    (each) => `${each.line} ${each.kind} ${each.qualifiedName} | ${each.signature} | ${each.summary}`,
  );
}

describe("definitions", () => {
  it.each([
    [
      "cart.py",
      PYTHON,
      [
        "5 value LIMIT | LIMIT = 10 | ",
        "7 type Cart | class Cart(Base) | A basket of goods.",
        "13 function Cart.total | def total(self, rate) | ",
      ],
    ],
    [
      "cart.ts",
      TYPESCRIPT,
      [
        "7 function add | export const add = (x: number, y: number): number => | Adds two numbers.",
        "11 type Shape | export interface Shape | ",
        "12 type Box | class Box | ",
        "12 function Box.open | open = () => | ",
        "12 function Box.close | close() | ",
        "13 function Reader.read | Reader.prototype.read = function (size) | ",
        "14 function parse | module.exports = function parse(text) | ",
      ],
    ],
    [
      "cart.go",
      GO,
      [
        "3 value Limit | const Limit = 10 | ",
        "6 type Cart | type Cart struct | Cart holds goods.",
        "9 function Cart.Total | func (c *Cart) Total() int | ",
      ],
    ],
    [
      "cart.rs",
      RUST,
      ["7 type Cart | pub struct Cart<T> | Holds goods.", "9 function Cart.total | pub fn total(&self) -> u32 | "],
    ],
    [
      "Cart.java",
      JAVA,
      [
        "3 type Cart | public class Cart | ",
        "4 value Cart.LIMIT | static final int LIMIT = 10; | ",
        "6 function Cart.total | public int total(int rate) | Sums the goods.",
      ],
    ],
    ["cart.sh", SHELL, ["2 value LIMIT | LIMIT=10 | ", "4 function total | total() | Prints the sum."]],
  ])("of %s come with signatures and summaries, however the file was saved", async (path, text, expected) => {
    expect(await described(path, text)).toEqual(expected);
    expect(await described(path, `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
  });

  it("are found by line, innermost first", async () => {
    const { definitions } = await outlineOf("cart.py", PYTHON);
    const nameAt = (at: number) => definitions.findLast(({ line, endLine }) => line <= at && at <= endLine)?.name;
    expect([1, 8, 15].map(nameAt)).toEqual([undefined, "Cart", "total"]);
  });

  it("are none in a language without a grammar", async () => {
    expect(await outlineOf("notes.txt", PYTHON)).toEqual({ definitions: [], imports: [] });
  });

  it("lie within a file that was cut anywhere", async () => {
    const samples = Object.entries({ py: PYTHON, ts: TYPESCRIPT, go: GO, rs: RUST, java: JAVA, sh: SHELL });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...samples), fc.nat(400), fc.nat(40), async ([extension, text], at, length) => {
        const cut = text.slice(0, at) + text.slice(at + length);
        for (const { line, endLine } of (await outlineOf(`a.${extension}`, cut)).definitions) {
          expect(1 <= line && line <= endLine && endLine <= cut.split("\n").length).toBe(true);
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe("imports", () => {
  it.each([
    [
      "src/shop/cart.py",
      PYTHON,
      ["src/shop/__init__.py", "src/shop/tax.py", "src/shop/util/money.py"],
      ["src/shop/json.py"],
    ],
    ["src/cart.ts", TYPESCRIPT, ["src/a.ts", "lib/index.js", "src/b.cjs", "src/lazy.ts"], ["src/fs.js"]],
    ["cart/cart.go", GO, ["internal/tax/a.go", "internal/tax/b.go"], ["internal/tax/a_test.go", "fmt/a.go"]],
    [
      "src/shop/cart.rs",
      RUST,
      ["src/util/mod.rs", "src/util/money.rs", "src/shop/tax.rs", "src/shop/cart/lines.rs"],
      ["src/fmt.rs"],
    ],
    ["src/main/java/shop/Cart.java", JAVA, ["src/main/java/shop/Tax.java"], ["src/main/java/shop/List.java"]],
    ["bin/cart.sh", SHELL, ["bin/lib.sh"], ["lib.sh"]],
  ])("of %s lead to the project's files and not to namesakes", async (path, text, imported, namesakes) => {
    const files = new FileFinder(new Set([path, ...namesakes, ...imported]));
    expect(importedFiles(path, (await outlineOf(path, text)).imports, files)).toEqual(imported);
  });
});

it("a shebang is not the summary of the definition under it", async () => {
  const { definitions } = await outlineOf("a.sh", "#!/bin/sh\ngreet() { echo hi; }\n");
  expect(definitions).toMatchObject([{ name: "greet", summary: "" }]);
});
