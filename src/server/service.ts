import type { Home } from "../run/home.ts";
import type { Settings } from "../run/settings/schema.ts";
import type { Backend } from "./backend/backend.ts";
import type { Config } from "./config.ts";
import type { Log } from "./log.ts";
import type { Queue } from "./queue/queue.ts";
import type { QueuedTask } from "./tasks.ts";

/** What the server's routes and the worker's handlers share. */
export type Service = {
  env: NodeJS.ProcessEnv;
  home: Home;
  config: Config;
  /** For every run, over those of its repository. */
  settings: Settings;
  backend: Backend;
  queue: Queue<QueuedTask>;
  log: Log;
};
