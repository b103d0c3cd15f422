import { describe, expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { git, repository } from "../support/project.ts";
import { giveUp, patch, SLUG, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

describe.each(["anthropic/claude-sonnet-4-5", "compatible/scripted"])(
  "a model's word counts for nothing, over %s",
  (model) => {
    it.each([
      ["changes nothing", [{ text: "Fixed. All 41 tests pass." }], "not-fixed"],
      ["submits while the test still fails", [patch("slug.js", "toLowerCase", "toUpperCase"), submit()], "not-fixed"],
      [
        "deletes the assertion",
        [patch("slug.test.js", 'assert.equal(slug("Hello World"), "hello-world");', ""), submit()],
        "suspect",
      ],
    ])("one that %s ends in exit 1, with nothing applied", { tags: "slow" }, async (_, script, verdict) => {
      const root = repository(SLUG.files);
      const { status, result } = await darnIn(root).fixWith(script, ["--apply", ...SLUG.args], { model });
      expect([status, result.verdict, result.delivery]).toEqual([1, verdict, null]);
      expect(result.attempts).toHaveLength(5);
      expect(git(root, "status", "--porcelain")).toBe("");
    });

    it("one that fixes the bug ends in exit 0, with proof", { tags: "slow" }, async () => {
      const { status, result, server } = await darnIn(repository(SLUG.files)).fixWith([SLUG.fix, submit()], SLUG.args, {
        model,
      });
      expect(server.requests[0]?.text).toMatch(
        /joins words[\s\S]*2\| {2}return title\.toLowerCase\(\);[\s\S]*Installed: .*node/,
      );
      expect([status, result.verdict, result.by, result.evidence, result.sandbox]).toEqual([
        0,
        "verified",
        "model",
        "user-test",
        "bwrap",
      ]);
      expect(result.receipt.check).toMatchObject({
        before: [{ tests: { failed: 1 } }, {}],
        after: { tests: { passed: 1, failed: 0 } },
      });
    });
  },
);

it("shows a model's correction of a test as suspect, unless test edits are allowed", { tags: "slow" }, async () => {
  const correction = patch("slug.test.js", '"hello-world"', '"hello world"');
  const proposed = await darnIn(repository(SLUG.files)).fixWith(
    [[correction, giveUp("The test is wrong.")]],
    SLUG.args,
  );
  expect([proposed.status, proposed.result.verdict, proposed.result.summary]).toEqual([
    1,
    "suspect",
    "The test is wrong.",
  ]);
  expect(proposed.result.patch).toContain('"hello world"');

  const allowed = await darnIn(repository(SLUG.files)).fixWith(
    [[correction, submit()]],
    ["--allow-test-edits", ...SLUG.args],
  );
  expect(allowed.result.verdict).toBe("verified");
});
