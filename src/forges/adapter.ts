import type { ApiOptions } from "./api.ts";
import type { Pipelines, Webhooks } from "./event.ts";
import type { Forge } from "./forge.ts";

/** Where a forge is, by the environment alone. No other address ever gets its token. */
type ForgeUrls = { webUrl: string; apiUrl: string };

/** `token` is empty where none is set. `api` is the part of an `Api`'s options that every forge fills alike. */
export type Connection = Pick<ForgeUrls, "webUrl"> & {
  slug: string;
  env: NodeJS.ProcessEnv;
  token: string;
  api: Omit<ApiOptions, "credentials" | "paging">;
};

/** All that is particular to one forge. */
export type Adapter = {
  title: string;
  /** The variables to name in advice. A token is also looked for in `otherTokens`. */
  variables: { url: string; token: string; otherTokens: string[] };
  /** Null where the forge has no public instance and none is configured. */
  site(env: NodeJS.ProcessEnv): ForgeUrls | null;
  /** Whether darn is set up as an app, which needs no token. */
  isApp?(env: NodeJS.ProcessEnv): boolean;
  connect(connection: Connection): Forge;
  /** Matches the path of a thread's page, with the groups `slug`, `kind` and `number`. */
  threadPath: RegExp;
  /** What lets darn push and open pull requests. */
  pushAdvice: string;
  webhooks: Webhooks | null;
  pipelines: Pipelines;
};
