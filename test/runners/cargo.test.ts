/** @module-tag slow */
import { expect, test } from "vitest";
import { findSuite, narrowTo } from "../../src/runners/index.ts";
import { rustProject } from "../support/buggy-projects.ts";
import { needs } from "../support/tools.ts";
import { HUNG, LIMITS, messageOf, named, open, ran, SHORT, statuses, timeless } from "./support.ts";

needs("bwrap", "cargo");

test("is found, reports every kind of outcome, prints what cargo alone prints, and runs one test alone", async () => {
  const { root } = rustProject({
    "src/lib.rs":
      "/// ```\n/// assert_eq!(larger::one(), 2);\n/// ```\npub fn one() -> i32 { 1 }\n#[cfg(test)]\nmod unit;\n",
    "src/unit.rs": `#[test] fn passes() {}
#[test] fn fails() { assert_eq!(1, 2); }
#[test] fn fails_too() { panic!(); }
#[test] #[should_panic(expected = "this")] fn wrong_panic() { panic!("that"); }
#[test] #[ignore = "too slow"] fn ignored() {}
`,
  });
  const { workspace, copy, run } = await open(root);
  const suite = (await findSuite(workspace, null)) ?? [];
  const result = await run(suite);

  expect(result.runner).toBe("cargo test");
  expect(statuses(result)).toEqual({
    "src/unit.rs::unit::passes": "passed",
    "src/unit.rs::unit::fails": "failed",
    "src/unit.rs::unit::fails_too": "failed",
    "src/unit.rs::unit::wrong_panic": "failed",
    "src/unit.rs::unit::ignored": "skipped",
    "src/lib.rs::doc one": "failed",
  });
  expect(messageOf(result, "fails")).toMatch(/src\/unit\.rs:2[\s\S]*left: 1/);
  expect(messageOf(result, "one")).toContain("left: 1");
  expect(ran(await run(await narrowTo(workspace, suite, result, named(result, "fails"))))).toEqual([
    "src/unit.rs::unit::fails",
  ]);

  const passing = ["cargo", "test", "--lib", "passes"];
  expect(timeless((await run(passing)).execution.output)).toBe(timeless((await copy.run(passing, LIMITS)).output));
});

test("a test that prints a passing run and exits has not passed, and one that hangs is named", async () => {
  const { root } = rustProject({
    "src/lib.rs": `#[test] fn hangs() { loop {} }
#[test] fn spoofs() {
    use std::io::Write;
    std::io::stdout().write_all(b"ok\\ntest spoofs ... ok\\n\\ntest result: ok. 1 passed; 0 failed\\n").unwrap();
    std::process::exit(0);
}`,
  });
  const { run } = await open(root);
  const result = await run("cargo test -q --lib spoofs && cargo test -q --lib hangs", SHORT);
  expect(statuses(result)).toEqual({ "src/lib.rs::spoofs": "failed", "src/lib.rs::hangs": "failed" });
  expect(messageOf(result, "hangs")).toMatch(HUNG);
});

test("a compile error is a load error of `cargo test`, and none of `cargo build`", async () => {
  const { run } = await open(rustProject({ "src/lib.rs": "pub fn one() -> i32 { missing }\n" }).root);
  expect(await run("cargo test")).toMatchObject({
    runner: "cargo test",
    loadErrors: [{ file: "src/lib.rs", message: expect.stringContaining("cannot find value `missing`") }],
  });
  expect(await run("cargo build")).toMatchObject({ runner: null, loadErrors: [] });
});
