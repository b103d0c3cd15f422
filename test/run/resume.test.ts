import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { darnIn } from "../support/darn.ts";
import { type ModelRequest, modelServer, type Script } from "../support/model-server.ts";
import { isRunning } from "../support/processes.ts";
import { plainFolder, read, writeFiles } from "../support/project.ts";
import { call, patch, SWITCH, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const PATIENCE = { timeout: 60_000, interval: 20 };

async function startFix(script: Script, ...flags: string[]) {
  const root = plainFolder(SWITCH.files);
  const [darn, server] = [darnIn(root), await modelServer(script)];
  const { child, ended } = darn.start([
    "fix",
    "--model",
    "compatible/x",
    "--base-url",
    server.baseUrl,
    ...flags,
    ...SWITCH.args,
  ]);
  let progress = "";
  child.stderr.on("data", (chunk) => {
    progress += chunk;
  });
  const shown = (pattern: RegExp) => vi.waitUntil(() => pattern.exec(progress), PATIENCE);
  const id = (await shown(/run (\w+)/))[1] as string;
  return { root, darn, server, child, ended, shown, id };
}

const turnOf = ({ messages }: ModelRequest) => messages.filter(({ role }) => role === "assistant").length;

it("leaves no process or change after Ctrl-C, and resumes with the unfinished call marked", {
  tags: "slow",
}, async () => {
  const seconds = `600.${process.pid}`;
  const run = await startFix([[SWITCH.fix, shell(`sleep ${seconds}`), shell("cat state.txt")], submit()], "--apply");
  await vi.waitUntil(() => isRunning(`sleep\0${seconds}`), PATIENCE);
  run.child.kill("SIGINT");

  expect(await run.ended).toMatchObject({ status: 130, stderr: expect.stringContaining(`darn resume ${run.id}`) });
  expect([isRunning(seconds), readdirSync(join(run.darn.home, "work")), read(run.root, "state.txt")]).toEqual([
    false,
    [],
    "off\n",
  ]);

  const { result } = await run.darn.json(["resume", run.id]);
  expect(run.server.requests[1]?.results).toEqual(
    [/Changed/, /interrupted/, /\non$/].map((it) => expect.stringMatching(it)),
  );
  expect([result.id, result.verdict, result.usage.steps, read(run.root, "state.txt")]).toEqual([
    run.id,
    "verified",
    3,
    "on\n",
  ]);
});

it("resumes twenty runs, killed at seeded moments, to the same verdict and with no answered request made again", {
  tags: "slow",
}, async () => {
  const turns = [
    shell("ls"),
    [patch("state.txt", "off", "half"), submit()],
    call("read_file", { path: "state.txt" }),
    [patch("state.txt", "half", "on"), submit()],
  ];
  const moments = [
    /reproduce/,
    /repair/,
    /run_command/,
    /patch_file/,
    /verify/,
    /Rejected/,
    /read_file/,
    /passes[\s\S]*verify/,
    /not-gamed/,
    /run /,
  ];
  for (let trial = 0; trial < 20; trial++) {
    const run = await startFix((request) => turns[turnOf(request)] ?? []);
    await run.shown(moments[trial % moments.length] as RegExp);
    await sleep((trial * 37) % 50);
    run.child.kill("SIGKILL");
    await run.ended;

    const { result } = await run.darn.json(["resume", run.id]);
    expect([result.verdict, result.usage.steps, result.attempts.length]).toEqual(["verified", 5, 2]);
    // Only a request that was under way at the kill is sent twice.
    expect(run.server.requests.length).toBeLessThanOrEqual(5);
    expect(readdirSync(join(run.darn.home, "work"))).toEqual([]);
  }
});

it("carries on with a person's answer", { tags: "slow" }, async () => {
  const ask = call("give_up", { reason: "Two states are possible.", question: "Should it be on?" });
  const run = await startFix((request) => (request.latest.includes("Yes, on.") ? [SWITCH.fix, submit()] : ask));
  expect((await run.ended).stdout).toMatch(/Should it be on\?\n.*darn resume/);
  expect((await run.darn.json(["resume", run.id, "Yes, on."])).result.verdict).toBe("verified");
});

it("gives a run that hit its limit as many steps again", { tags: "slow" }, async () => {
  const run = await startFix([SWITCH.fix, shell("true"), submit()], "--max-steps", "1");
  await run.ended;
  expect((await run.darn.json(["resume", run.id])).result).toMatchObject({ verdict: "not-fixed", usage: { steps: 2 } });
  expect((await run.darn.json(["resume", run.id])).result).toMatchObject({ verdict: "verified", usage: { steps: 3 } });
});

it("resumes after an outage", { tags: "slow" }, async () => {
  let isDown = true;
  const outage = { status: 503, headers: { "retry-after-ms": "1" } };
  const run = await startFix((request) => (turnOf(request) === 0 ? SWITCH.fix : isDown ? outage : submit()));
  expect(await run.ended).toMatchObject({ status: 1, stdout: expect.stringContaining("darn resume") });
  isDown = false;
  expect((await run.darn.json(["resume", run.id])).result).toMatchObject({ verdict: "verified", usage: { steps: 3 } });
});

it("refuses to resume over a file that the user has changed since", async () => {
  const run = await startFix([SWITCH.fix], "--max-steps", "1");
  await run.ended;
  writeFiles(run.root, { "state.txt": "mine\n" });
  expect(await run.darn.run(["resume", run.id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("state.txt"),
  });
});

it("keeps the run's own model and address, and takes a delivery flag", { tags: "slow" }, async () => {
  const run = await startFix([SWITCH.fix, submit()], "--max-steps", "1");
  await run.ended;
  const other = await modelServer([submit()]);
  expect((await run.darn.run(["resume", run.id, "--base-url", other.baseUrl])).status).toBe(2);

  const { status } = await run.darn.run(["resume", run.id, "--apply"], { env: { DARN_MODEL: "none" } });
  expect([status, other.requests, read(run.root, "state.txt")]).toEqual([0, [], "on\n"]);
});

it("applies a patch again that was undone", { tags: "slow" }, async () => {
  const run = await startFix([SWITCH.fix, submit()], "--apply");
  await run.ended;
  await run.darn.run(["undo", run.id]);
  await run.darn.run(["resume", run.id, "--apply"]);
  expect(read(run.root, "state.txt")).toBe("on\n");
});

it("does not offer to resume a verification", async () => {
  const input = "--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+new\n";
  const seconds = `600.${process.pid}1`;
  const args = ["verify", "--patch", "-", "--command-timeout", "200", "--", "sh", "-c", `sleep ${seconds}; :`];
  const { child, ended } = darnIn(plainFolder(SWITCH.files)).start(args, { input });
  await vi.waitUntil(() => isRunning(`sleep\0${seconds}`), PATIENCE);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 130, stderr: expect.not.stringContaining("darn resume") });
});
