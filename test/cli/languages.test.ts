/** @module-tag slow */
import { describe, expect, it } from "vitest";
import { BUGGY_PROJECTS } from "../support/buggy-projects.ts";
import { darnIn } from "../support/darn.ts";
import { giveUp, patch, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

describe.each(Object.entries(BUGGY_PROJECTS))("a bug in %s", (_, { build, tools }) => {
  needs("bwrap", ...tools);

  it("goes through darn fix, with results for each test", async () => {
    const { root, check, fix } = await build();
    const script = [[patch(fix.path, fix.old, fix.new), submit()], giveUp()];
    // A first build in a cold cache may take longer than any one test is allowed.
    const { status, result } = await darnIn(root).fixWith(script, ["--command-timeout", "200", "--", ...check]);

    expect([status, result.verdict, result.evidence], result.reason).toEqual([0, "verified", "user-test"]);
    expect(result.receipt.check?.before[0]?.tests?.failed).toBeGreaterThan(0);
    expect(result.receipt.check?.after?.tests).toMatchObject({ failed: 0 });
  }, 600_000);
});
