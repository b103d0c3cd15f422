import { untilAborted } from "../core/async.ts";
import { Access } from "../dashboard/access.ts";
import { type Address, listen } from "../http/listen.ts";
import { Home } from "../run/home.ts";
import type { Host } from "../run/host.ts";
import { loadSettings } from "../run/settings/load.ts";
import { maxCostOf, type Settings } from "../run/settings/schema.ts";
import { authorization } from "./alerts/poll.ts";
import { buildApp } from "./app.ts";
import { openBackend } from "./backend/index.ts";
import { limitsOf, loadConfig } from "./config.ts";
import { handlersOf } from "./handlers.ts";
import { logTo } from "./log.ts";
import { Queue } from "./queue/queue.ts";
import { warnOfMissing } from "./readiness.ts";
import { runScheduled } from "./schedule.ts";
import type { QueuedTask } from "./tasks.ts";
import { work } from "./worker/worker.ts";

type ServiceRequest = {
  /** Null for a worker alone. */
  address: Address | null;
  /** Runs at once. With none, the process leaves all jobs to workers. */
  concurrency: number;
  configFile?: string;
  settings: Settings;
};

/** Takes webhooks, works the queue, or both, until the signal aborts. */
export async function runService(
  request: ServiceRequest,
  { env, signal }: Pick<Host, "env" | "signal">,
): Promise<void> {
  const { address, concurrency } = request;
  const log = logTo((line) => process.stderr.write(line), env);
  const home = new Home(env);
  const config = loadConfig(home, request.configFile);
  // What was set aside for a run must be what it is held to, even if the settings file changes.
  const { maxCost, maxUnpricedTokens } = loadSettings(home, null, request.settings, () => {});
  const settings = { ...request.settings, maxCost, maxUnpricedTokens };
  const run = maxCostOf(settings);
  const limits = concurrency > 0 ? limitsOf(config, run) : null;
  if (limits) for (const source of Object.values(config.source)) authorization(source, env);

  const access = new Access(env);

  const backend = await openBackend(env);
  try {
    const queue = new Queue<QueuedTask>(backend, config.lease * 1000);
    const service = { env, home, config, settings, backend, queue, log };
    const server = address && (await listen(buildApp(service, access, address), address));
    log("info", server ? "listening" : "working", { url: server?.url, store: backend.name, concurrency });
    if (limits) {
      const { dailyUsd } = limits.overall;
      log("info", "spending limits", {
        runUsd: run.costUsd,
        runUnpricedTokens: run.unpricedTokens,
        dailyUsd,
        dailyUnpricedTokens: Math.round(dailyUsd / limits.usdPerToken),
      });
    }
    if (server && !access.isFixed) log("info", "dashboard", {}, { url: access.signInUrl(server.url) });
    if (server && !env.DARN_WEBHOOK_SECRET?.trim())
      log("warn", "missing", { what: "secret", detail: "Every webhook is refused. Set DARN_WEBHOOK_SECRET." });

    const stopped = untilAborted(signal).then(() => log("info", "stopping"));
    const graceMilliseconds = config["shutdown-grace"] * 1000;
    await Promise.all([
      stopped.then(() => server?.close()),
      runScheduled(service, signal),
      limits && warnOfMissing(service, signal),
      limits && work({ ...handlersOf(service), queue, log, limits, concurrency, graceMilliseconds }, signal),
    ]);
  } finally {
    await backend.close();
  }
  log("info", "stopped");
}
