import type { Failure } from "../../../core/failure.ts";
import { testsWith } from "../../../core/test-run.ts";
import type { Program } from "../candidate.ts";
import type { Evidence } from "../options.ts";
import { CommandRig } from "./command-rig.ts";
import { Pool } from "./pool.ts";
import { ServerRig } from "./server-rig.ts";
import { planServer } from "./servers.ts";
import { LOAD, type Outcome, type Trial } from "./trial.ts";

const SECONDS_TO_SEE_A_HANG = 0.5;
/** The project's compiler refuses code in words of its own, where the probe runs it and meets the error. */
const NOT_COMPILED = /Transform(Error| failed)|PARSE_ERROR|Failed to parse source|\bTS\d{4,5}\b/;

/** The fastest rigs that show the failure, and what they make of the original program. */
export async function openPool(
  { workspace, failure }: Evidence,
  originals: Program,
  signal: AbortSignal,
): Promise<{ pool: Pool; original: Outcome | undefined }> {
  const trial: Trial = {
    program: {},
    purpose: "inspect",
    first: [],
    seconds: ampleSeconds(failure),
    needsValues: true,
  };
  const plan = await planServer(workspace, failure);
  if (plan) {
    const pool = new Pool(workspace, (copy) => new ServerRig(copy, plan, failure, originals, signal), signal);
    const [original] = await pool.run([trial]);
    if (!original || showsFailure(original, failure)) return { pool, original };
    await pool.stop();
  }
  const pool = new Pool(workspace, (copy) => new CommandRig(copy, failure, signal), signal);
  return { pool, original: (await pool.run([trial]))[0] };
}

/** Time enough for any test of a repaired program. */
export function ampleSeconds({ runs: [{ execution }] }: Failure): number {
  return execution.ending.kind === "exited" ? 1 + execution.milliseconds / 1000 : SECONDS_TO_SEE_A_HANG;
}

/** A probe imitates the runner, and a project may lean on something that it leaves out. */
function showsFailure({ failed, crash, hung }: Outcome, { runs: [run], traces }: Failure): boolean {
  if (failed.length === 0) return false;
  const [errorType = ""] = crash?.error.split(":") ?? [];
  const said = [run.execution.output, ...[...run.loadErrors, ...run.tests].map(({ message }) => message ?? "")];
  const isSameCrash = traces.length === 0 || said.some((text) => text.includes(errorType) || NOT_COMPILED.test(text));
  if (failed.includes(LOAD)) {
    const isUnloaded = run.loadErrors.length > 0 || run.tests.length === 0;
    return isUnloaded && (hung || (crash ? isSameCrash : run.runner === null));
  }
  const failing = testsWith("failed", run).map(({ name }) => name);
  const passing = testsWith("passed", run).filter(({ name }) => !failing.includes(name));
  const isBroken = ({ name }: { name: string }): boolean => failed.some((id) => id.endsWith(`::${name}`));
  return hung || (isSameCrash && !passing.some(isBroken));
}
