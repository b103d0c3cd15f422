// darn's own worker, with run.ts in place of the bot.

import { openBackend } from "../../src/server/backend/index.ts";
import { limitsOf, parseConfig } from "../../src/server/config.ts";
import { logTo } from "../../src/server/log.ts";
import { Queue } from "../../src/server/queue/queue.ts";
import { work } from "../../src/server/worker/worker.ts";

const LEASE_MILLISECONDS = 8000;

await work(
  {
    queue: new Queue(await openBackend(process.env), LEASE_MILLISECONDS),
    log: logTo((line) => process.stderr.write(line), {}),
    limits: limitsOf(parseConfig(""), { costUsd: 1, unpricedTokens: 1 }),
    concurrency: 2,
    graceMilliseconds: 0,
    deadlineMilliseconds: 600_000,
    program: { args: process.argv.slice(2), env: {} },
    errand: async () => {},
    abandon: async () => {},
    mask: (text) => text,
  },
  new AbortController().signal,
);
