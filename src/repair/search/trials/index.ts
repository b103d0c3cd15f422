import type { Failure } from "../../../core/failure.ts";
import { testsWith } from "../../../core/test-run.ts";
import { unique } from "../../../core/text.ts";
import type { ServerPlan } from "../../../languages/facts/probe.ts";
import { languageOf, PROBES } from "../../../languages/index.ts";
import { narrowToFiles } from "../../../runners/index.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import type { Program } from "../candidate.ts";
import type { RepairSearchOptions } from "../options.ts";
import { CommandExecutor } from "./command-executor.ts";
import { Pool } from "./pool.ts";
import { ServerExecutor } from "./server-executor.ts";
import { LOAD, type Trial, type TrialResult } from "./trial.ts";

const SECONDS_TO_SEE_A_HANG = 0.5;
/** Past this, only the files that hold a failing test are screened. The verifier still runs the rest. */
const QUICK_SUITE = { milliseconds: 10_000, tests: 300 };

/** The fastest executors that show the failure, and what they make of the original program. */
export async function openPool(
  { workspace, failure }: Pick<RepairSearchOptions, "workspace" | "failure">,
  originals: Program,
  signal: AbortSignal,
): Promise<{ pool: Pool; original: TrialResult | undefined }> {
  const seconds = ampleSeconds(failure);
  const trial: Trial = { program: {}, purpose: "inspect", first: [], seconds, needsValues: true };
  // A server's trials all run in one sandbox, and would meet each other's data.
  const plan = workspace.services.list.length === 0 && (await planServer(workspace, failure));
  if (plan) {
    const pool = new Pool(workspace, (copy) => new ServerExecutor(copy, plan, failure, originals, signal), signal);
    const [original] = await pool.run([trial]);
    if (!original || showsFailure(original, failure, plan)) return { pool, original };
    await pool.stop();
  }
  const pool = new Pool(workspace, (copy) => new CommandExecutor(copy, failure, signal), signal);
  return { pool, original: (await pool.run([trial]))[0] };
}

/** Time enough for any test of a repaired program. */
export function ampleSeconds({ runs: [{ execution }] }: Failure): number {
  return execution.ending.kind === "exited" ? 1 + execution.milliseconds / 1000 : SECONDS_TO_SEE_A_HANG;
}

/** Null where only the check's own command can run its tests. */
async function planServer(workspace: Workspace, { check, runs: [run] }: Failure): Promise<ServerPlan | null> {
  const { command, script } = check;
  const isQuick = run.execution.milliseconds < QUICK_SUITE.milliseconds && run.tests.length < QUICK_SUITE.tests;
  const screened = [...run.loadErrors, ...testsWith("failed", run), ...(isQuick ? run.tests : [])];
  const testFiles = unique(screened.flatMap(({ file }) => file ?? []));
  const isComplete = run.loadErrors.length === 0 && run.execution.ending.kind === "exited";
  const narrowed = (isComplete && (await narrowToFiles(workspace, command, run, testFiles))) || command;
  const textOf = (file: string): string => workspace.snapshot.text(file) ?? "";
  const served = { command, runner: run.runner, testFiles, narrowed, textOf };
  for (const probe of PROBES) {
    const isOwn = languageOf(script ?? "")?.probe === probe;
    const plan = probe.planServer?.({ ...served, script: isOwn ? script : null }, workspace.probes);
    if (plan) return plan;
  }
  return null;
}

/** A probe imitates the runner, and a project may lean on something that it leaves out. */
function showsFailure(
  { failed, crash, hung }: TrialResult,
  { runs: [run], traces }: Failure,
  plan: ServerPlan,
): boolean {
  if (failed.length === 0) return false;
  const [errorType = ""] = crash?.error.split(":") ?? [];
  const said = [run.execution.output, ...[...run.loadErrors, ...run.tests].map(({ message }) => message ?? "")];
  const isSameCrash =
    traces.length === 0 || said.some((text) => text.includes(errorType) || plan.compileError?.test(text));
  if (failed.includes(LOAD)) {
    const isUnloaded = run.loadErrors.length > 0 || run.tests.length === 0;
    return isUnloaded && (hung || (crash ? isSameCrash : run.runner === null));
  }
  const failing = testsWith("failed", run).map(({ name }) => name);
  const passing = testsWith("passed", run).filter(({ name }) => !failing.includes(name));
  const isBroken = ({ name }: { name: string }): boolean => failed.some((id) => id.endsWith(`::${name}`));
  return hung || (isSameCrash && !passing.some(isBroken));
}
