/** @module-tag slow */
import { expect, test } from "vitest";
import type { TestProgress } from "../../src/runners/progress.ts";
import { lendPackages } from "../support/buggy-projects.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { verifierFor } from "../verify/support.ts";
import { open } from "./support.ts";

needs("bwrap", "pytest", "xdist", "ruby", "cargo");

const FILES = {
  "test_a.py": "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n    def test_b(self): pass\n",
  "test/a.js": 'it("a", () => {});\nit("b", () => {});\n',
  "spec/a_spec.rb": 'RSpec.describe("a") { it("a") {}; it("b") {} }\n',
  "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
  "src/lib.rs": "#[test] fn a() {}\n#[test] fn b() {}\n",
};

test.each([
  "python3 -m pytest",
  "python3 -m pytest -n 2",
  "python3 -m unittest",
  "node_modules/.bin/mocha",
  "rspec",
  "cargo test --offline",
])("`%s` says how many tests it will run", async (command) => {
  const { run } = await open(lendPackages(plainFolder(FILES)));
  const seen: TestProgress[] = [];
  await run(`${command} && sleep 0.5`, { onProgress: (progress) => seen.push(progress) });
  expect(seen.at(-1)).toEqual({ done: 2, planned: 2 });
});

test("a runner that cannot tell is counted, and then measured against its run without the patch", async () => {
  const { judge, events } = await verifierFor(
    {
      "calc.js": "exports.add = (a, b) => a - b;\n",
      "add.test.js":
        'require("node:test")("adds", () => require("assert").equal(require("./calc.js").add(2, 3), 5));\n',
      "slow.test.js": 'require("node:test")("waits", () => new Promise((done) => setTimeout(done, 2000)));\n',
    },
    "node --test add.test.js",
  );
  await judge({ "calc.js": ["a - b", "a + b"] });
  const shown = events.flatMap((event) => (event.type === "activity" ? event.text.split(":", 1) : []));
  expect(shown).toContain("Running the suite without the patch (1 test so far)");
  expect(shown).toContain("Running the suite with the patch (1 of 2 tests)");
});
