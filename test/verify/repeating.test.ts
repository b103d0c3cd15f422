import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createVerifier, onFreshCopies } from "../../src/verify/index.ts";
import { failureOf } from "../support/failure.ts";
import { plainFolder, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { commandOf, patchOf, verifierFor } from "./support.ts";

needs("bwrap");

/** A check whose result follows a list, by the value of `state` and the number of runs that have seen that value. */
async function scriptedCheck(results: Record<string, number[]>) {
  const { workspace, judge } = await verifierFor({ state: "old", "check.sh": 'exit "${RESULT:-1}"\n' }, "sh check.sh");
  const { run } = workspace.sandbox;
  workspace.sandbox.run = async (launch) => {
    const state = readFileSync(`${launch.view.copy}/state`, "utf8");
    return run({ ...launch, env: { ...launch.env, RESULT: String(results[state]?.shift() ?? 0) } });
  };
  return judge({ state: "new" });
}

test("a check that passes on the original code when repeated is flaky", async () => {
  expect(await scriptedCheck({ old: [0], new: [0, 0] })).toMatchObject({
    verdict: "flaky",
    checks: [{ name: "reproduces", ok: false }],
  });
});

test("a patch that passes only once is flaky", async () => {
  expect(await scriptedCheck({ old: [1], new: [0, 1] })).toMatchObject({
    verdict: "flaky",
    checks: [{ ok: true }, { name: "passes", ok: false }],
  });
});

test("a hang is repeated only for a patch that ends it, under a limit scaled from that patch's run", {
  tags: "slow",
}, async () => {
  const workspace = await openWorkspace(plainFolder({ "wait.sh": "sleep 600\n", "check.sh": "sh wait.sh\n" }));
  const seen = await failureOf(workspace, commandOf("sh check.sh"), 1);
  // As if it had been given the usual 20 s.
  const execution = { ...seen.runs[0].execution, milliseconds: 20_000 };
  const failure = { ...seen, runs: [{ ...seen.runs[0], execution }] as const };
  const options = {
    suite: null,
    commandTimeoutSeconds: null,
    allowTestEdits: false,
    cacheDir: tempFolder(),
    emit() {},
  };
  const judgement = await createVerifier({ workspace, runTests: onFreshCopies(workspace), failure, ...options })(
    patchOf(workspace, { "wait.sh": "sleep 0\n" }),
  );

  expect(judgement.checks[0]).toMatchObject({ name: "reproduces", ok: true });
  const seconds = Math.min(20, Math.ceil(2 + (5 * (judgement.after?.execution.milliseconds ?? 0)) / 1000));
  expect(judgement.before[1]?.execution.ending).toEqual({ kind: "timed-out", seconds });
});
