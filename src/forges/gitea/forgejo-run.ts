import { z } from "zod";
import type { ForgeEvent } from "../event.ts";
import { id, text } from "../fields.ts";
import { TESTING_EVENTS } from "../github/events.ts";
import { person, pull, repository } from "../github/shapes.ts";

const failedRun = z.object({
  id,
  status: z.string(),
  stopped: text,
  repository,
  trigger_user: person,
  trigger_event: text,
  prettyref: z.string(),
  commit_sha: z.string(),
  event_payload: text,
});

const cause = z.object({ ref: text, pull_request: pull.nullish() });

/** Forgejo's `action_run_failure`, which it also sends for a run that was cancelled or skipped. */
export function readForgejoRun(payload: unknown): ForgeEvent | null {
  const { run } = z.object({ run: failedRun }).parse(payload);
  if (run.status !== "failure" || !TESTING_EVENTS.includes(run.trigger_event)) return null;
  const slug = run.repository.full_name;
  // `prettyref` names a tag as it does a branch, and a pull request by its number.
  const { ref, pull_request } = cause.parse(JSON.parse(run.event_payload || "{}"));
  if (pull_request ? pull_request.head.repo?.full_name !== slug : ref.startsWith("refs/tags/")) return null;
  return {
    kind: "red-run",
    // A run that is tried again keeps its id, and has no count of attempts.
    id: `run-${run.id}-${run.stopped}`,
    slug,
    actor: run.trigger_user,
    run: run.id,
    branch: pull_request?.head.ref ?? run.prettyref,
    commit: run.commit_sha,
  };
}
