import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { SetupCheck } from "../../src/run/doctor.ts";
import { darnIn } from "../support/darn.ts";
import { repository, writeFiles } from "../support/project.ts";
import { npmRegistry } from "../support/registry.ts";
import { onTerminal } from "../support/terminal.ts";
import { needs } from "../support/tools.ts";
import { CALCULATOR, MAKE_HELPER, MENDED } from "./support.ts";

needs("bwrap");
const SLOW = { tags: "slow" };
const FIX = ["fix", "--model", "none", "--", "node", "check.js"];

/** A fresh clone of a project without a bug. */
async function freshClone() {
  const { url, visits } = await npmRegistry("helper", { "1.0.0": "" });
  const manifest = { scripts: { test: "node check.js" }, dependencies: { helper: "1" } };
  const root = repository({
    ...CALCULATOR,
    ...MENDED,
    "package.json": JSON.stringify(manifest),
    ".npmrc": `registry=${url}\n`,
  });
  return { root, darn: darnIn(root), visits };
}

test("with nobody to ask, missing packages end the run with the flag that installs them", SLOW, async () => {
  const { root, darn, visits } = await freshClone();
  writeFiles(root, { "darn.toml": `setup = "${MAKE_HELPER}"\n` });

  for (const args of [FIX, ["fix", "--model", "none", "--issue", "-"]]) {
    const { status, stderr } = await darn.run(args, { input: "The sum is wrong." });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/Ignoring setup.*darn trust.*`--setup auto`/s)]);
  }
  writeFiles(root, { "node_modules/helper/index.js": "" });
  expect((await darn.run(FIX)).status).toBe(3);
  expect([visits, existsSync(join(darn.home, "cache/setups"))]).toEqual([[], false]);
});

describe("on a terminal", () => {
  needs("tmux");

  test.each([
    ["y", 3],
    ["n", 2],
  ])("the answer %s is remembered", SLOW, async (key, status) => {
    const { root, darn } = await freshClone();
    const terminal = onTerminal(root, darn.home, FIX);
    await terminal.shown(/helper is not installed.*npm install.*Yes/s);
    terminal.type(key);
    await terminal.shown(new RegExp(`exit ${status}`));

    expect(await onTerminal(root, darn.home, FIX).shown(/exit \d/)).toContain(`exit ${status}`);
  });
});

test("doctor starts the suite, and ticks it only once it can run", SLOW, async () => {
  const { darn } = await freshClone();
  const suiteIn = async (...flags: string[]) => {
    const { status, result } = await darn.json<{ checks: SetupCheck[] }>(["doctor", ...flags]);
    return { status, ...result.checks.find(({ name }) => name === "suite") };
  };

  expect(await suiteIn()).toMatchObject({ status: 2, ok: false, detail: expect.stringContaining("--setup auto") });
  expect(await suiteIn("--setup", "auto")).toMatchObject({ status: 0, ok: true });
  expect(await suiteIn("--setup", "auto", "--suite", "node --no-such-flag")).toMatchObject({ status: 2, ok: false });
});
