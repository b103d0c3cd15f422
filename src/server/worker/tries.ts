import { messageOf } from "../../core/errors.ts";
import { addCost } from "../../core/usage.ts";
import type { Fields, Log } from "../log.ts";
import { type HeldLease, type Lease, MAX_TRIES, type Queue } from "../queue/queue.ts";
import type { RunUpdate, TryResult } from "./protocol.ts";
import { RunProcess, type RunProgram } from "./run-process.ts";

/** What a worker does with the jobs that it takes. */
export type JobHandlers<Task> = {
  /** Does one job of the `runs` lane. */
  program: RunProgram;
  /** The longest that one try of a run may take. */
  deadlineMilliseconds: number;
  /** Does a job of the `errands` lane, in the worker's own process. */
  errand(lease: Lease<Task>, signal: AbortSignal): Promise<void>;
  /** Tells those who asked for a job that it was given up. */
  abandon(task: Task, reason: string): Promise<void>;
  /** Keeps secrets out of an error, which is stored and may be posted. */
  mask(text: string): string;
};

/** `leaving` aborts when the worker can wait no longer for its jobs. */
type TryContext<Task> = JobHandlers<Task> & { queue: Queue<Task>; log: Log; leaving: AbortSignal };

const ERRAND_MILLISECONDS = 300_000;
const MAX_RENEWAL_MILLISECONDS = 2000;
/** A run that cannot renew its lease halts after this share of it, so that it is gone before another begins. */
const SAFE_SHARE = 0.75;

export async function tryRun<Task>(lease: Lease<Task>, context: TryContext<Task>): Promise<void> {
  const { queue, log, leaving, deadlineMilliseconds } = context;
  log("info", "run started", fieldsOf(lease));
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === "spent") Object.assign(lease, addCost(lease, update));
    else log(update.type === "note" ? "info" : "warn", "run says", { ...fieldsOf(lease), text: update.text });
  };
  const run = new RunProcess(context.program, { task: lease.task, isLastTry: lease.tries >= MAX_TRIES }, onUpdate);
  const leasedAt = (time: number): void => run.leasedUntil(time + queue.leaseMilliseconds * SAFE_SHARE);
  leasedAt(Date.now());

  let ending: string | null = null;
  const halt = (): void => run.halt();
  const end = (reason: string): void => {
    ending ??= reason;
    halt();
  };
  leaving.addEventListener("abort", halt);
  const seconds = deadlineMilliseconds / 1000;
  const deadline = setTimeout(end, deadlineMilliseconds, `It was still running at its deadline of ${seconds} s.`);
  const result = await renewing(lease, context, run.ended, (held, askedAt) => {
    if (!held) halt();
    else if (held.ending) end(held.ending);
    else leasedAt(askedAt);
  });
  clearTimeout(deadline);
  leaving.removeEventListener("abort", halt);

  // The run's own sum also holds what a killed worker never stored.
  if (result.type === "done") lease.costUsd = Math.max(lease.costUsd, result.outcome.costUsd ?? 0);
  else if (ending) return queue.giveUp(lease, ending);
  await record(lease, leaving.aborted && result.type === "failed" ? { type: "halted" } : result, context);
}

export async function tryErrand<Task>(lease: Lease<Task>, context: TryContext<Task>): Promise<void> {
  const { queue, log, leaving } = context;
  const { task, ending, tries } = lease;
  const signal = AbortSignal.any([leaving, AbortSignal.timeout(ERRAND_MILLISECONDS)]);
  const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  // Posting that a job was given up may itself keep failing, as when its repository is deleted.
  const tell = async (reason: string): Promise<void> =>
    tries > 2 * MAX_TRIES ? undefined : context.abandon(task, reason);
  try {
    await renewing(lease, context, Promise.race([ending ? tell(ending) : context.errand(lease, signal), aborted]));
  } catch (error) {
    return record(lease, leaving.aborted ? { type: "halted" } : { type: "failed", error: messageOf(error) }, context);
  }
  await queue.finish(lease, { state: ending ? "abandoned" : "done" });
  if (ending) log("warn", "job abandoned", { ...fieldsOf(lease), reason: ending });
}

async function record<Task>(lease: Lease<Task>, result: TryResult, context: TryContext<Task>): Promise<void> {
  const { queue, log, mask } = context;
  if (result.type === "done") {
    const wasHeld = await queue.finish(lease, { state: "done", ...result.outcome });
    const fields = { ...fieldsOf(lease), ...result.outcome };
    log(wasHeld ? "info" : "warn", wasHeld ? "run done" : "run done after its lease", fields);
  } else if (result.type === "failed") {
    await queue.fail(lease, mask(result.error));
    log("error", "try failed", { ...fieldsOf(lease), error: result.error });
  } else {
    await queue.release(lease);
    log("info", "job handed back", fieldsOf(lease));
  }
}

/** Keeps the lease for as long as `work` takes. */
async function renewing<Task, Value>(
  lease: Lease<Task>,
  { queue, log }: TryContext<Task>,
  work: Promise<Value>,
  onRenewal?: (held: HeldLease | null, askedAt: number) => void,
): Promise<Value> {
  let isRenewing = false;
  const renew = async (): Promise<void> => {
    if (isRenewing) return;
    isRenewing = true;
    try {
      const askedAt = Date.now();
      const held = await queue.renew(lease);
      onRenewal?.(held, askedAt);
    } catch (error) {
      log("warn", "cannot renew a lease", { ...fieldsOf(lease), error: messageOf(error) });
    }
    isRenewing = false;
  };
  const timer = setInterval(renew, Math.min(MAX_RENEWAL_MILLISECONDS, queue.leaseMilliseconds / 6));
  return work.finally(() => clearInterval(timer));
}

function fieldsOf({ id, subject, repository, tries }: Lease<unknown>): Fields {
  return { job: id, subject, repository, try: tries };
}
