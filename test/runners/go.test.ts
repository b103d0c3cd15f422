/** @module-tag slow */
import { expect, test } from "vitest";
import { findSuite, narrowTo } from "../../src/runners/index.ts";
import { goProject } from "../support/buggy-projects.ts";
import { needs } from "../support/tools.ts";
import { HUNG, LIMITS, messageOf, open, ran, SHORT, statuses, timeless } from "./support.ts";

needs("bwrap", "go");

const HEAD = 'package larger\n\nimport "testing"\n';
const MORE = `${HEAD}
func TestTable(t *testing.T) {
	println("--- PASS: TestDifferent (0.00s)")
	t.Run("good one", func(t *testing.T) { t.Log("quiet") })
	t.Run("bad (one)", func(t *testing.T) { t.Error("first\\nsecond") })
}
func Example() {
	// Output: seven
}
func TestSkipped(t *testing.T) { t.Skip() }
`;

test("is found, reports every kind of outcome, prints what go alone prints, and runs one subtest alone", async () => {
  const { workspace, copy, run } = await open(goProject({ "more_test.go": MORE }).root);
  const suite = (await findSuite(workspace, null)) ?? [];
  const result = await run(suite);

  expect(result.runner).toBe("go test");
  expect(statuses(result)).toEqual({
    "larger_test.go::TestDifferent": "failed",
    "larger_test.go::TestEqual": "passed",
    "more_test.go::TestTable": "failed",
    "more_test.go::TestTable/good_one": "passed",
    "more_test.go::TestTable/bad_(one)": "failed",
    "more_test.go::TestSkipped": "skipped",
    "more_test.go::Example": "failed",
  });
  expect(messageOf(result, "Example")).toContain("want:\nseven");
  expect(messageOf(result, "TestDifferent")).toBe("larger_test.go:7: got 2, want 7");
  expect(timeless(result.execution.output)).toBe(timeless((await copy.run(suite, LIMITS)).output));

  const failed = result.tests.filter(({ name, status }) => name === "TestTable" && status === "failed");
  const alone = [...((await narrowTo(workspace, suite, result, failed)) ?? []), "-v"];
  const narrowed = await run(alone);
  expect(ran(narrowed)).toEqual(["more_test.go::TestTable", "more_test.go::TestTable/bad_(one)"]);
  expect(timeless(narrowed.execution.output)).toBe(timeless((await copy.run(alone, LIMITS)).output));
});

test("tells a panic, an exit, a hang and a compile error apart", async () => {
  const { root } = goProject({
    "panics/a_test.go": `${HEAD}func TestPanics(t *testing.T) { var none []int; _ = none[1] }\n`,
    "exits/a_test.go": `${HEAD}import "log"\nfunc TestExits(t *testing.T) { log.Fatal("no config") }\n`,
    "hangs/a_test.go": `${HEAD}func TestHangs(t *testing.T) { for {} }\n`,
    "broken/a_test.go": `${HEAD}func TestBroken(t *testing.T) { missing() }\n`,
  });
  const { run } = await open(root);
  const result = await run("go test -vet=off ./broken ./exits ./panics; go test -vet=off ./hangs", SHORT);
  expect(messageOf(result, "TestPanics")).toMatch(/index out of range[\s\S]*panics\/a_test\.go:4/);
  expect(messageOf(result, "TestExits")).toContain("no config");
  expect(messageOf(result, "TestHangs")).toMatch(HUNG);
  expect(result.loadErrors).toEqual([
    { file: "broken/a_test.go", message: expect.stringContaining("undefined: missing") },
  ]);
});
