import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { NO_DIAGNOSIS } from "../../src/core/diagnosis.ts";
import { Explorer } from "../../src/repair/search/explorer.ts";
import { Places } from "../../src/repair/search/places.ts";
import { Proposer } from "../../src/repair/search/proposals.ts";
import { ProgramSources } from "../../src/repair/search/sources.ts";
import { ampleSeconds, openPool } from "../../src/repair/search/trials/index.ts";
import { reproduce } from "../../src/reproduce/index.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace, type Workspace } from "../../src/workspace/workspace.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";
import type { Case } from "./cases.ts";

const SECONDS = 3;

/** Candidates a second, on every core: the search's own, and with the case's command started for each. */
export async function speedOf(bug: Case): Promise<{ search: number; command: number }> {
  const scratch = mkdtempSync(join(tmpdir(), "darn-bench-"));
  const project = join(scratch, "project");
  try {
    bug.lay(project);
    const workspace = await open(project, join(scratch, "workspace"));
    const search = await searchesPerSecond(workspace, bug).finally(() => workspace.close());
    return { search, command: await startsPerSecond(bug, project) };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function open(folder: string, dir: string): Promise<Workspace> {
  const exceptions = NO_EXCEPTIONS;
  return createWorkspace({
    project: await findProject(folder),
    chooseSandbox: () => chooseSandbox("auto", exceptions, process.env.PATH, async () => false),
    exceptions,
    dir,
    leftOut: [],
    programs: [],
    hostEnvironment: cleanEnvironment(),
    signal: new AbortController().signal,
  });
}

/** The search goes on past any repair, and its time includes starting the probes and making the edits. */
async function searchesPerSecond(workspace: Workspace, { name, command }: Case): Promise<number> {
  const seen = await reproduce(workspace, { command, author: "user", files: [] }, null);
  const evidence = seen.kind === "fails" && { workspace, failure: seen.failure, diagnosis: NO_DIAGNOSIS };
  const places = evidence && Places.guessed(evidence);
  if (!places) throw new Error(`${name} does not fail in code that the search repairs.`);
  const sources = new ProgramSources(workspace.snapshot, null);
  const originals = Object.fromEntries(places.files.map((file) => [file, sources.fileOf({}, file)]));
  const startedAt = performance.now();
  const deadline = AbortSignal.timeout(SECONDS * 1000);
  const { pool, original } = await openPool(evidence, originals, deadline);
  const explorer = new Explorer(new Proposer(evidence, places, sources), sources, pool, ampleSeconds(seen.failure));
  if (original) await explorer.start(original);
  while (!deadline.aborted && Number.isFinite(explorer.reach))
    await explorer.advance(Number.MAX_VALUE, () => !deadline.aborted);
  const rate = explorer.total / secondsSince(startedAt);
  await pool.stop();
  return rate;
}

async function startsPerSecond({ command: [program = "", ...args] }: Case, cwd: string): Promise<number> {
  const startedAt = performance.now();
  let starts = 0;
  const work = async (): Promise<void> => {
    for (; secondsSince(startedAt) < SECONDS; starts++)
      await new Promise((resolve) => execFile(program, args, { cwd, env: cleanEnvironment() }, resolve));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return starts / secondsSince(startedAt);
}

function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}
