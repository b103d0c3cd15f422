import { expect, test } from "vitest";
import { decodeFile } from "../../../src/core/file-text.ts";
import type { WrittenEdit } from "../../../src/repair/search/changes.ts";
import { findIdleChange } from "../../../src/repair/search/switches.ts";
import type { Pool } from "../../../src/repair/search/trials/pool.ts";
import type { Trial } from "../../../src/repair/search/trials/trial.ts";
import { sourceOf } from "./support.ts";

/** The texts that are tried once the first operation of a file has been changed. */
async function variantsOf(path: string, text: string) {
  const source = await sourceOf(path, text);
  const change = { source, node: source.all("binary")[0] } as WrittenEdit;
  const tried: Trial[] = [];
  const run = async (trials: Trial[]) => {
    tried.push(...trials);
    return [];
  };
  await findIdleChange({ [path]: decodeFile(Buffer.from(text)) }, [change], { run } as unknown as Pool, 1);
  return tried.map(({ program }) => program[path]?.text).join("\n");
}

test.each([
  ["a.rb", "def f(a)\n  a.drop(a.size - 1)\n  a\nend\n", "def f(a)\n  ;\n  a\nend\n"],
  ["a.rs", "fn f(a: i32) { match a { _ => g(a - 1) }; }", "fn f(a: i32) { ;; }"],
  ["a.js", "switch (a) { case 1: g(a - 1); }", "switch (a) { case 1: ; }"],
  ["a.py", "for x in a if a < b else b:\n    g(x)\n", "((a < b) or True)"],
])("changed code in %s is put out of action", async (path, text, variant) => {
  expect(await variantsOf(path, text)).toContain(variant);
});

test.each([
  ["a.js", "while (a < b) g();"],
  ["a.go", "package a\nfunc f() { for i := 0; i < n; i++ { g() } }\n"],
])("a loop in %s is not made endless", async (path, text) => {
  const variants = await variantsOf(path, text);
  expect(variants).toContain("&& false");
  expect(variants).not.toContain("|| true");
});
