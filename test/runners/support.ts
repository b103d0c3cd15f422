import { type Command, shellCommand } from "../../src/core/command.ts";
import type { TestRun } from "../../src/core/test-run.ts";
import { runTests, type TestOptions } from "../../src/runners/index.ts";
import type { WorkspaceOptions } from "../../src/workspace/base.ts";
import { type Files, plainFolder } from "../support/project.ts";
import { openWorkspace } from "../support/workspace.ts";

export const LIMITS = { timeoutSeconds: 200, perTestSeconds: 100 };

/** A workspace on these files or this folder, and a way to run commands in one copy of it. */
export async function open(project: Files | string, options: Partial<WorkspaceOptions> = {}) {
  const workspace = await openWorkspace(typeof project === "string" ? project : plainFolder(project), options);
  const copy = workspace.newCopy();
  const run = (command: Command | string | null, overrides: Partial<TestOptions> = {}) => {
    if (command === null) throw new Error("There is no command to run.");
    return runTests(copy, typeof command === "string" ? shellCommand(command) : command, { ...LIMITS, ...overrides });
  };
  return { workspace, copy, run };
}

export function statuses({ tests }: TestRun) {
  return Object.fromEntries(tests.map(({ id, status }) => [id, status]));
}

export function named({ tests }: TestRun, name: string) {
  return tests.filter((test) => test.name === name);
}

export function messageOf(run: TestRun, name: string) {
  return named(run, name).find((test) => test.status === "failed")?.message;
}

/** Output without durations, which are all that differs between two runs. */
export function timeless(output: string) {
  return output.replace(/\d+/g, "0");
}

export function ran({ tests }: TestRun) {
  return tests.flatMap(({ id, status }) => (status === "skipped" ? [] : id));
}

/** Long enough for a quick test on a loaded machine. */
export const SHORT = { perTestSeconds: 2 };
export const HUNG = /did not finish in 2 s/;
