import { abandonJob, mayStop } from "../bot/run-job.ts";
import { packageFile } from "../core/package-files.ts";
import { maskOf } from "../core/secrets/index.ts";
import { fetchSentryIssue } from "../report/alerts/sentry-issue.ts";
import { poll } from "./alerts/poll.ts";
import { triage } from "./alerts/triage.ts";
import type { Lease } from "./queue/queue.ts";
import type { Service } from "./service.ts";
import { isJob, type QueuedTask } from "./tasks.ts";
import type { JobHandlers } from "./worker/tries.ts";

export function handlersOf(service: Service): JobHandlers<QueuedTask> {
  const { env, config, settings } = service;
  return {
    program: { args: [packageFile("bin/darn.js"), "job", JSON.stringify(settings)], env },
    deadlineMilliseconds: config.deadline * 1000,
    errand: (lease, signal) => errand(lease, service, signal),
    abandon: async (task, reason) => {
      if (isJob(task)) await abandonJob(task, reason, { env });
    },
    mask: maskOf(env),
  };
}

async function errand({ id, task }: Lease<QueuedTask>, service: Service, signal: AbortSignal): Promise<void> {
  const { env, queue, log } = service;
  if (task.kind === "poll") return poll(task.source, service, signal);
  if (task.kind === "sentry-issue") {
    const event = await fetchSentryIssue(task.url, env, signal);
    // The API knows a project by its number, and a rule is likely to use its name.
    if (task.project) event?.services.splice(-1, 0, task.project);
    log("info", "fetched an issue from Sentry", { job: id, result: await triage(event ? [event] : [], service) });
  } else if (task.kind === "stop") {
    if (!(await mayStop(task, { env }))) return log("warn", "stop refused", { job: id });
    log("info", "stop accepted", { job: id, stopped: await queue.stop(task.subject, id, "It was told to stop.") });
  }
}
