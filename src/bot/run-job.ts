import { Cancelled, messageOf, SetupError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { plainText } from "../core/markdown.ts";
import { maskOf } from "../core/secrets/index.ts";
import type { Forge } from "../forges/forge.ts";
import { connectToWrite } from "../forges/index.ts";
import type { Host } from "../run/host.ts";
import type { Settings } from "../run/settings/schema.ts";
import { askOf } from "./ask.ts";
import { withDesk } from "./desk.ts";
import { digestOf, type Job } from "./job.ts";
import { handleOf } from "./mention.ts";
import { metered } from "./meter.ts";
import { progressParts, showProgress } from "./progress.ts";
import { isRepeat } from "./repeat.ts";
import type { Memory, Status } from "./status.ts";
import { alertTask } from "./tasks/alert.ts";
import { type Ask, askedTask } from "./tasks/asked.ts";
import { redRunTask } from "./tasks/red-run.ts";
import type { Desk, Remark, Task } from "./tasks/task.ts";
import { openReport, openStatus } from "./venue.ts";
import { refusalForThread } from "./wording.ts";
import { type Ending, type JobOutcome, work } from "./work.ts";

/** `settings` are the operator's, and override the repository's. */
export type JobOptions = Omit<Host, "confirm"> & { settings?: Settings; isLastTry: boolean };

const NO_RUN: JobOutcome = { runId: null, verdict: null, costUsd: null };
const SHORT_ERRAND_MS = 60_000;

/**
 * Does all that a job calls for, and is safe to repeat after a crash at any point. Throws for what deserves another
 * try. A fault of set-up goes into the comment instead, and is thrown only if it cannot be put there.
 */
export async function runJob(job: Job, options: JobOptions): Promise<JobOutcome> {
  const { env, signal, isLastTry } = options;
  const { emit, soFar } = metered(options.emit);
  const forge = connectToWrite(job.repository, env, signal);
  const status = await openStatus(forge, job);
  if (status.hasDone(job.key)) return idle(emit, "This event has been seen to already.");
  try {
    const ask = "thread" in job && job.kind !== "stop" ? await askOf(forge, job, status, handleOf(env)) : undefined;
    if (ask === null) return idle(emit, "The review has nothing new for darn.");
    if (await isRepeat(forge, job, status, handleOf(env))) return idle(emit, "The last run was for this request too.");
    if ("actor" in job && !(await forge.mayWrite(job.actor)))
      return idle(emit, `${job.actor.name} has no write access, so nothing is done.`);
    const ending =
      job.kind === "stop"
        ? stopping(status, job.actor.name)
        : await attend(forge, job, ask, status, { ...options, emit });
    return await end(forge, job, status, ending, ask?.keys).catch((error: unknown) => {
      // In CI, the job's log is then the only place where a patch survives.
      if (error instanceof SetupError) emit({ type: "note", text: `Could not post:\n${textOf(ending)}` });
      throw error;
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Cancelled) {
      await end(forge, job, status, { parts: [`**darn stopped.** ${error.message}`] });
      return { ...soFar, verdict: "cancelled" };
    }
    if (!(error instanceof SetupError) && !isLastTry) throw error;
    const reason = maskOf(env)(refusalForThread(messageOf(error)));
    emit({ type: "warning", text: reason });
    const outcome = await end(forge, job, status, { parts: ["**darn could not go on.**", plainText(reason)] });
    if (!(error instanceof SetupError)) throw error;
    return { ...outcome, ...soFar, verdict: "refused" };
  }
}

/** Whether a `stop` comes from someone with write access. */
export async function mayStop(job: Job, { env }: Pick<Host, "env">): Promise<boolean> {
  if (job.kind !== "stop") return false;
  try {
    return await connectToWrite(job.repository, env, AbortSignal.timeout(SHORT_ERRAND_MS)).mayWrite(job.actor);
  } catch (error) {
    if (error instanceof SetupError) return false;
    throw error;
  }
}

/** Brings the comment of a job that will not be run, or not again, to a final state. */
export async function abandonJob(job: Job, reason: string, { env }: Pick<Host, "env">): Promise<void> {
  const forge = connectToWrite(job.repository, env, AbortSignal.timeout(SHORT_ERRAND_MS));
  const status = await openStatus(forge, job);
  if (status.hasDone(job.key) || job.kind === "stop") return;
  if (!status.memory.isWorking) {
    // Only someone who asked, and who may ask, is owed a word about a job that never began.
    const isOwed =
      "thread" in job && (await askOf(forge, job, status, handleOf(env))) && (await forge.mayWrite(job.actor));
    if (!isOwed) return;
  }
  await status.settle([`**darn stopped.** ${plainText(reason)}`], [job.key]);
}

async function attend(
  forge: Forge,
  job: Job,
  ask: Ask | undefined,
  status: Status,
  options: JobOptions,
): Promise<Ending> {
  const handle = handleOf(options.env);
  const run = digestOf(job.key);
  if ((ask?.intent === "approve" || ask?.intent === "deny") && status.asked.length === 0)
    return { parts: ["Nothing here is waiting for an approval."] };
  const granted = [...status.memory.granted, ...(ask?.intent === "approve" ? status.asked : [])];
  const memory = { ...status.memory, granted };
  if (ask) await status.progress(progressParts(handle, null));
  const progress = showProgress(status, handle);
  const emit: Emit = (event) => {
    if (ask) progress.see(event);
    options.emit(event);
  };
  const host = { env: options.env, signal: options.signal, journal: options.journal, emit, confirm: async () => false };
  try {
    return await withDesk({ repository: job.repository, forge, host, given: options.settings ?? {} }, async (desk) => {
      const task = await taskFor(desk, job, ask, memory, run);
      return "parts" in task ? task : work(desk, task, { run, memory, handle });
    });
  } finally {
    progress.stop();
  }
}

async function taskFor(
  desk: Desk,
  job: Job,
  ask: Ask | undefined,
  { waiting, mended }: Memory,
  run: string,
): Promise<Task | Remark> {
  if (job.kind === "red-run") return redRunTask(desk, job, [run]);
  if (job.kind === "alert") return alertTask(desk, job, [run]);
  return ask ? askedTask(desk, ask, waiting ? [run, waiting.run] : [run], mended) : { parts: [] };
}

/** Whoever runs jobs aborts the live one. What is left is a comment that still says that darn is working. */
function stopping({ memory }: Status, name: string): Ending {
  return { parts: memory.isWorking ? [`**darn stopped**, as ${plainText(name)} asked.`] : [] };
}

async function end(forge: Forge, job: Job, status: Status, ending: Ending, keys: string[] = []): Promise<JobOutcome> {
  const { parts, change, opened, outcome = NO_RUN } = ending;
  if (parts.length === 0) return outcome;
  if (!status.thread) await status.join(opened ?? (await openReport(forge, job)));
  await status.settle(parts, [job.key, ...keys], change);
  return { ...outcome, comment: textOf(ending) };
}

function textOf({ parts }: Ending): string {
  return parts.filter(Boolean).join("\n\n");
}

function idle(emit: Emit, why: string): JobOutcome {
  emit({ type: "note", text: why });
  return NO_RUN;
}
