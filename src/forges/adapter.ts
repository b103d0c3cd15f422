import type { Pipelines, Webhooks } from "./event.ts";
import type { Forge } from "./forge.ts";

/** Where a forge is, by the environment alone. No other address ever gets its token. */
export type ForgeUrls = { webUrl: string; apiUrl: string };

export type Connection = ForgeUrls & { slug: string; env: NodeJS.ProcessEnv; signal: AbortSignal };

/** All that is particular to one forge. */
export type Adapter = {
  title: string;
  /** The variables to name in advice. */
  variables: { url: string; token: string };
  /** Null where the forge has no public instance and none is configured. */
  site(env: NodeJS.ProcessEnv): ForgeUrls | null;
  hasCredentials(env: NodeJS.ProcessEnv): boolean;
  connect(connection: Connection): Forge;
  /** Matches the path of a thread's page, with the groups `slug`, `kind` and `number`. */
  threadPath: RegExp;
  /** What lets darn push and open pull requests. */
  pushAdvice: string;
  webhooks: Webhooks | null;
  pipelines: Pipelines;
};
