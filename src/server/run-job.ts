import type { Job } from "../bot/job.ts";
import { runJob } from "../bot/run-job.ts";
import { describeTerms, type Emit } from "../core/events.ts";
import type { Host } from "../run/host.ts";
import type { Settings } from "../run/settings/schema.ts";
import { Journal } from "../store/journal.ts";
import { obeyWorker } from "./worker/run-side.ts";

/** What the process of one run does. */
export function runForWorker(
  settings: Settings,
  { env, signal: interrupt }: Pick<Host, "env" | "signal">,
): Promise<void> {
  return obeyWorker<Job>(async ({ task, isLastTry }, { signal, report }) => {
    const emit: Emit = (event) => {
      if (event.type === "started") report({ type: "note", text: `run ${event.id} · ${describeTerms(event)}` });
      if (event.type === "spent") report({ type: "spent", ...event.cost });
      if (event.type === "note" || event.type === "warning") report(event);
    };
    const database = env.DATABASE_URL && (await import("./backend/postgres.ts")).openPostgresDatabase(env.DATABASE_URL);
    try {
      const journal = database ? await Journal.open(database) : undefined;
      // Whoever may push to a repository that is served can run any script in its installer.
      const withholdsRegistries = env.DARN_SHARE_REGISTRIES !== "1";
      const options = { env, signal, journal, emit, settings, isLastTry, withholdsRegistries };
      const { runId, verdict, costUsd } = await runJob(task, options);
      return { runId, verdict, costUsd };
    } finally {
      if (database) await database.close();
    }
  }, interrupt);
}
