/** @module-tag slow */
import { execSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { StaticChecks } from "../../src/inspect/static-checks.ts";
import { formattingFor } from "../../src/repair/agent/format/find-formatter.ts";
import { findInSandbox } from "../../src/sandbox/find-program.ts";
import { chooseSandbox, probeSandbox } from "../../src/sandbox/index.ts";
import type { Probe } from "../../src/sandbox/probe.ts";
import { memoryLimit } from "../../src/sandbox/processes.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { plainFolder, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { dockerSays, IMAGE, startEngine } from "./docker-engine.ts";
import { PATIENTLY, sleepers, uniqueSleep } from "./machine.ts";
import { commandSuite } from "./suite/commands.ts";
import { confinementSuite } from "./suite/confinement.ts";
import { ignoredDataSuite } from "./suite/ignored-data.ts";
import { installSuite } from "./suite/installs.ts";
import { Subject } from "./suite/subject.ts";

needs("root", "dockerd", "uv");

const containers = () => dockerSays("ps", "--all", "--quiet").split("\n").filter(Boolean);

let stopEngine: (() => Promise<void>) | undefined;
// It starts with the first test that is not skipped.
beforeEach(async () => {
  stopEngine ??= await startEngine();
  // Registered first, so it runs after the test's workspaces have closed.
  onTestFinished(() => vi.waitFor(() => expect(containers()).toEqual([]), PATIENTLY));
});
afterAll(() => stopEngine?.());

// Probing starts a container, which is worth doing only once.
let probe: Probe | undefined;
const subject = new Subject("docker", IMAGE, async (exceptions) => {
  probe ??= await probeSandbox("docker", process.env.PATH, IMAGE);
  if (!probe.works) throw new Error(probe.problem);
  return probe.open(exceptions);
});
commandSuite(subject);
confinementSuite(subject);
installSuite(subject);
ignoredDataSuite(subject);

test("a service starts in the container, anew for each command", async () => {
  const start = `node -e 'let n = 0; net.createServer((s) => s.on("data", () => s.end(String(++n)))).listen(8155)'`;
  const { says } = await subject.open(plainFolder({}), { services: [{ start, port: 8155 }] });
  const ask = "exec 3<>/dev/tcp/127.0.0.1/8155; echo >&3; cat <&3";
  expect([await says(ask), await says(ask)]).toEqual(["1", "1"]);
});

describe("a copy's container", () => {
  const open = () => subject.open(plainFolder({}));

  test("serves one command after another, and no other copy, until the copy is reset", async () => {
    const { says, copy, workspace } = await open();
    const first = await says("hostname; mkdir -p ~/a/b; touch ~/a/b/c /dev/shm/left; setsid sleep 100 &");
    expect(await says("hostname")).toBe(first);
    const fresh = await workspace.withFreshCopy([], (other) => other.run(["hostname"], { timeoutSeconds: 200 }));
    copy.reset();
    expect(new Set([first, fresh.output, await says("hostname")]).size).toBe(3);
  });

  test("is not shared by commands that run at once", async () => {
    const seconds = uniqueSleep();
    const { sh } = await open();
    await sh("true");
    const control = new AbortController();
    const long = sh(`sleep ${seconds}`, { signal: control.signal });
    await vi.waitUntil(() => sleepers(seconds) === 1, PATIENTLY);
    await sh("true");
    expect(sleepers(seconds)).toBe(1);
    control.abort(new Error("enough"));
    await expect(long).rejects.toThrow("enough");
  });

  test("reaps orphans, and its first process is closed to commands", async () => {
    const { says } = await open();
    const line = "pid=$(sleep 0.1 >/dev/null & echo $!); while [ -e /proc/$pid ]; do sleep 0.05; done; : </proc/1/mem";
    expect(await says(line)).toContain("Permission denied");
  });

  test("that runs out of memory ends the command as over its limit", async ({ skip }) => {
    skip(dockerSays("info", "--format", "{{.MemoryLimit}} {{.SwapLimit}}").includes("false"), "no memory cgroup");
    const { sh } = await open();
    await sh("true");
    dockerSays("update", "--memory=64m", "--memory-swap=64m", ...containers());
    const { ending } = await sh("/usr/bin/dd if=/dev/zero of=/dev/null bs=200M count=1");
    expect(ending).toEqual({ kind: "over-limit", limit: memoryLimit() });
    expect((await sh("true")).ending).toEqual({ kind: "exited", status: 0 });
  });

  test("that somebody else removes is an error of set-up, not a failing command", async () => {
    const { sh } = await open();
    await sh("true");
    dockerSays("rm", "--force", ...containers());
    await expect(sh("true")).rejects.toThrow("The container did not run");
  });
});

test("linters, formatters and interpreters are the image's, not this machine's", async () => {
  const [onHost, inImage] = [plainFolder({ mypy: "", black: "" }), plainFolder({ ruff: "#!/bin/sh\necho []\n" })];
  for (const file of [join(onHost, "mypy"), join(onHost, "black"), join(inImage, "ruff")]) chmodSync(file, 0o755);
  const made = dockerSays("create", IMAGE, "/bin/sh").trim();
  dockerSays("cp", join(inImage, "ruff"), `${made}:/usr/bin/`);
  dockerSays("commit", made, "darn-test:ruff");
  dockerSays("rm", made);
  const root = plainFolder({
    "pyproject.toml": "[tool.mypy]\n[tool.black]\n[tool.ruff]\n",
    "a.py": "",
    "sub/ruff.toml": "[format]\n",
  });
  const env = { PATH: `${onHost}:/usr/local/bin:/usr/bin:/bin` };
  const { workspace } = await new Subject("docker", "darn-test:ruff").open(root, { env });
  expect(await new StaticChecks(workspace, null).allIn("a.py", [])).toEqual([{ name: "Ruff", problems: [] }]);
  expect(formattingFor(workspace, "a.py", root)).toBeNull();
  expect(formattingFor(workspace, "sub/b.py", root)?.program).toBe("/usr/bin/ruff");
  expect(["node", "make"].map((name) => findInSandbox(name, workspace))).toEqual(["/usr/bin/node", null]);
});

test("a missing image is named with the command that pulls it", async () => {
  const exceptions = NO_EXCEPTIONS;
  const choosing = chooseSandbox("docker", exceptions, process.env.PATH, async () => true);
  await expect(choosing).rejects.toThrow("run `docker pull node:22-bookworm`");
});

test("an engine that does not answer is told apart from a missing image", async () => {
  const running = process.env.DOCKER_HOST;
  vi.stubEnv("DOCKER_HOST", `unix://${tempFolder()}/none.sock`);
  const probe = await probeSandbox("docker", process.env.PATH, IMAGE);
  vi.stubEnv("DOCKER_HOST", running);
  expect(probe).toMatchObject({ works: false, problem: expect.stringContaining("does not answer") });
});

test("an image without a shell is an error of set-up, not a failing command", async () => {
  execSync("tar -c . | docker import - darn-test:empty", { cwd: plainFolder({ a: "" }) });
  const opening = new Subject("docker", "darn-test:empty").open(plainFolder({}));
  await expect(opening).rejects.toThrow(/does not run.*must hold \/bin\/sh/);
});
