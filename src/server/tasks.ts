import type { Alert, Job } from "../bot/job.ts";
import { maskOf } from "../core/secrets/index.ts";
import type { ForgeName } from "../forges/index.ts";
import type { AlertRule } from "./config.ts";
import type { QueueEntry } from "./queue/queue.ts";

/** What the queue holds: the bot's jobs, and the fetching that an alert needs before it can become one. */
export type QueuedTask =
  Job | { kind: "poll"; source: string } | { kind: "sentry-issue"; url: string; project?: string };

export function isJob(task: QueuedTask): task is Job {
  return "repository" in task;
}

export function entryOf(job: Job): QueueEntry<QueuedTask> {
  const repository = `${job.repository.forge}:${job.repository.slug}`.toLowerCase();
  const entry = { key: job.key, repository, task: withoutSecrets(job) };
  // A stop must not wait behind the job that it is to stop.
  if (job.kind === "stop") return { ...entry, subject: `stop ${entry.key}`, lane: "errands" };
  return { ...entry, subject: job.subject, lane: "runs" };
}

/** A comment, a log or an alert may quote a credential, which the queue would keep. */
function withoutSecrets(job: Job): Job {
  const mask = maskOf({});
  if (job.kind === "alert") return { ...job, title: mask(job.title), text: mask(job.text) };
  if (job.kind === "mention") return { ...job, text: mask(job.text), place: job.place && mask(job.place) };
  return job.kind === "red-run" && job.log ? { ...job, log: mask(job.log) } : job;
}

export function alertJob(
  { repository = "", outcome, "show-in-public": mayBePublic }: AlertRule,
  names: Pick<Job, "key" | "subject">,
  alert: Pick<Alert, "title" | "text" | "release" | "url">,
): Job {
  const [forge, slug] = repository.split(":") as [ForgeName, string];
  return {
    kind: "alert",
    ...names,
    repository: { forge, slug },
    ...alert,
    mayBePublic,
    outcome: outcome === "pull-request" ? outcome : "report",
  };
}

/** One poll for each period, however many servers and webhooks ask for it. It is made at `at`. */
export function pollEntry(source: string, at: number): QueueEntry<QueuedTask> {
  const subject = `poll ${source}`;
  return { ...errandEntry(subject, { kind: "poll", source }), key: `${subject} ${at}`, notBefore: at };
}

/** For a task that belongs to no repository. */
export function errandEntry(subject: string, task: QueuedTask): QueueEntry<QueuedTask> {
  return { key: subject, subject, repository: "", lane: "errands", task };
}
