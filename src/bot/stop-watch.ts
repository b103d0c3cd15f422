import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../forges/index.ts";
import type { Job, ThreadJob } from "./job.ts";
import { handleOf, intentOf, wordsTo } from "./mention.ts";

const EVERY_MS = 20_000;

/** `signal` aborts once someone with write access has asked darn to stop. */
type StopWatch = { signal: AbortSignal; end(): void };

/** In CI no event reaches a job that is running, so it reads its thread now and then. */
export function watchForStop(job: Job, env: NodeJS.ProcessEnv, everyMs = EVERY_MS): StopWatch {
  const [stopped, ended] = [new AbortController(), new AbortController()];
  if ("thread" in job) {
    awaitStop(job, env, everyMs, ended.signal).then(
      (name) => stopped.abort(new Error(`${name} asked for that.`)),
      // The watch has ended, or the forge is not set up, which the job itself reports.
      () => {},
    );
  }
  return { signal: stopped.signal, end: () => ended.abort() };
}

async function awaitStop(
  { key, repository, thread }: Job & ThreadJob,
  env: NodeJS.ProcessEnv,
  everyMs: number,
  signal: AbortSignal,
): Promise<string> {
  const forge = connect(repository, env, signal);
  const earlier = await forge.comments(thread);
  // A stop may have come while the job waited for a runner.
  const trigger = earlier.findIndex(({ id }) => key.endsWith(`:comment-${id}`));
  const seen = new Set((trigger === -1 ? earlier : earlier.slice(0, trigger)).map(({ id }) => id));
  for (;;) {
    await sleep(everyMs, undefined, { signal });
    for (const { id, author, body } of await forge.comments(thread).catch(() => [])) {
      const isStop = !seen.has(id) && !author.isBot && intentOf(wordsTo(handleOf(env), body) ?? "") === "stop";
      if (isStop && (await forge.mayWrite(author))) return author.name;
      seen.add(id);
    }
  }
}
