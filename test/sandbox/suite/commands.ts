import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { shellCommand } from "../../../src/core/command.ts";
import { LIMITS } from "../../../src/sandbox/limits.ts";
import { cleanEnvironment } from "../../support/environment.ts";
import { plainFolder, repository, tempFolder } from "../../support/project.ts";
import { buildDriver, PATIENTLY, sleepers, uniqueSleep } from "../machine.ts";
import type { Subject } from "./subject.ts";

const LONG = { timeoutSeconds: 200 };

/** How commands start, speak and end. It holds in every sandbox, and without one. */
export function commandSuite(subject: Subject) {
  const open = () => subject.open(plainFolder({ "a.txt": "one\n" }));
  const untilSleeping = (seconds: string, count: number) => vi.waitUntil(() => sleepers(seconds) === count, PATIENTLY);

  describe("a command", () => {
    test("gives its status, and its output and errors in order, without colours", async () => {
      const { sh, copy } = await open();
      const line = String.raw`echo 1; echo 2 >&2; printf '\033[31m3\033[0m\n'; echo 4 >/dev/stderr; exit 7`;
      expect(await sh(line)).toMatchObject({ ending: { kind: "exited", status: 7 }, output: "1\n2\n3\n4\n" });
      expect((await copy.run(["no-such-program"], LONG)).ending).toEqual({ kind: "exited", status: 127 });
    });

    test("never waits for a pager, an editor or input", async () => {
      const { says } = await subject.open(repository({ a: "1" }));
      const output = await says("git -p log --format=%s; git commit --allow-empty; read x; echo read $?");
      expect(output).toMatch(/^Start\n.*empty commit message.*\nread 1\n$/);
    });

    test("may print bytes that are not UTF-8, and a character in two parts", async () => {
      const { says } = await open();
      expect(await says(String.raw`printf 'a\377b\344\270'; sleep 0.05; printf '\255'`)).toBe("a\uFFFDb中");
    });

    test("returns when its shell exits, and its background children are gone", async () => {
      const seconds = uniqueSleep();
      const { sh } = await open();
      const execution = await sh(`sleep ${seconds} & setsid sleep ${seconds} & sleep 0.2; echo hi`);
      expect(execution).toMatchObject({ ending: { kind: "exited", status: 0 }, output: "hi\n" });
      expect(sleepers(seconds)).toBe(0);
    });

    test("is stopped at its time limit", async () => {
      const { sh } = await open();
      expect((await sh("sleep 100", { timeoutSeconds: 0.3 })).ending).toEqual({ kind: "timed-out", seconds: 0.3 });
    });

    test("that is overdue keeps its output so far and leaves nothing, not even a setsid child", async () => {
      const seconds = uniqueSleep();
      const { sh } = await open();
      const overdue = () => (sleepers(seconds) === 2 ? 5 : null);
      const execution = await sh(`echo begun; setsid sleep ${seconds} & sleep ${seconds}`, { overdue });
      expect(execution).toMatchObject({ ending: { kind: "timed-out", seconds: 5 }, output: "begun\n" });
      expect(sleepers(seconds)).toBe(0);
    });

    test("that is aborted rejects, and leaves nothing", async () => {
      const seconds = uniqueSleep();
      const { sh } = await open();
      const control = new AbortController();
      const running = sh(`setsid sleep ${seconds} & sleep ${seconds}`, { signal: control.signal });
      await untilSleeping(seconds, 2);
      control.abort(new Error("Ctrl-C"));
      await expect(running).rejects.toThrow("Ctrl-C");
      expect(sleepers(seconds)).toBe(0);
    });

    test("ends when darn is killed outright", async () => {
      const seconds = uniqueSleep();
      const args = [subject.choice, subject.image, plainFolder({}), join(tempFolder(), "w"), `sleep ${seconds}; :`];
      const { DOCKER_HOST, DOCKER_CONFIG } = process.env;
      const env = { ...cleanEnvironment(), DOCKER_HOST, DOCKER_CONFIG };
      const darn = spawn(process.execPath, [await buildDriver(), ...args], { env, stdio: "inherit" });
      onTestFinished(() => void darn.kill());
      await untilSleeping(seconds, 1);
      darn.kill("SIGKILL");
      await expect.poll(() => sleepers(seconds), { timeout: 60_000 }).toBe(0);
    });

    test("is stopped for too much output, of which the head, the tail and the size of the gap remain", async () => {
      const { sh } = await open();
      const { ending, output } = await sh(`echo first; head -c ${LIMITS.outputBytes + 2 ** 20} /dev/zero; sleep 100`);
      expect(ending).toEqual({ kind: "over-limit", limit: "128 MiB of output" });
      expect(output.replaceAll("\0", "")).toMatch(/^first\n\n\[… \d+ bytes left out …\]\n$/);
    });

    test("is stopped for too many processes", async () => {
      const seconds = uniqueSleep();
      const { sh } = await open();
      const { ending } = await sh(`for i in $(seq ${LIMITS.processes + 20}); do sleep ${seconds} & done; wait`);
      expect(ending).toEqual({ kind: "over-limit", limit: `${LIMITS.processes} processes` });
      expect(sleepers(seconds)).toBe(0);
    });

    test("is refused memory past the limit", async () => {
      const { says } = await open();
      // The buffer is never filled, so it would cost nothing even without the limit.
      const allocate = (bytes: number) =>
        `/usr/bin/dd if=/dev/null of=/dev/null bs=${bytes} status=none && echo granted`;
      const output = await says(`${allocate(2 ** 28)}; ${allocate(LIMITS.memoryBytes + 2 ** 28)}`);
      expect(output).toMatch(/^granted\n.*memory exhausted.*\n$/);
    });

    test("gets no variable of the user's shell or .env, unless settings name it", async () => {
      const root = plainFolder({ ".env": "DATABASE=marker\nWANTED=from-file\n" });
      const env = { SOME_API_KEY: "marker", DEBUG: "marker", ALSO: "two\nlines" };
      const { says, workspace } = await subject.open(root, { env, exceptions: { variables: ["WANTED", "ALSO"] } });
      const output = await says('env; echo "$WANTED $ALSO"');
      expect(output).not.toMatch(/marker|SOME_API_KEY/);
      expect(output).toMatch(/from-file two\nlines\n$/);
      expect([...workspace.withheldVariables]).toEqual(expect.arrayContaining(["DATABASE", "DEBUG"]));
    });
  });

  describe("a conversation", () => {
    test("outlasts other commands and a reset, and ends when stopped", async () => {
      const { copy, sh } = await open();
      const talk = copy.converse(shellCommand("echo up >&2; while read name; do cat $name; done"), LONG);
      const lines = createInterface(talk.output)[Symbol.asyncIterator]();
      const ask = async () => talk.input.write("a.txt\n") && (await lines.next()).value;
      expect(await ask()).toBe("one");
      await sh("echo two > a.txt");
      expect(await ask()).toBe("two");
      copy.reset();
      expect(await ask()).toBe("one");
      await talk.stop();
      expect(await talk.ended).toMatchObject({ ending: { status: 137 }, output: "up\n" });
    });

    test("ends with its input", async () => {
      const { copy } = await open();
      const talk = copy.converse(["cat"], LONG);
      talk.input.end("中".repeat(100_000));
      expect((await text(talk.output)).length).toBe(100_000);
      expect((await talk.ended).ending).toEqual({ kind: "exited", status: 0 });
    });

    test("does not outlive the workspace, even if it has only just begun", async () => {
      const seconds = uniqueSleep();
      const { copy, workspace } = await open();
      const begin = () => copy.converse(["sleep", seconds], LONG).ended;
      const settled = begin();
      await untilSleeping(seconds, 1);
      const young = begin();
      workspace.close();
      const endings = (await Promise.all([settled, young])).map(({ ending }) => ending.kind);
      expect(endings).toEqual(["exited", "exited"]);
      expect(sleepers(seconds)).toBe(0);
    });
  });
}
