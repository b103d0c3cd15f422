import type { ApiOptions } from "./api.ts";
import type { ForgeEvent, WebhookHeaders } from "./event.ts";
import type { Forge } from "./forge.ts";

/** `token` is empty where none is set. `api` is the part of an `Api`'s options that every forge fills alike. */
export type Connection = {
  webUrl: string;
  slug: string;
  env: NodeJS.ProcessEnv;
  token: string;
  api: Omit<ApiOptions, "credentials" | "paging">;
};

/** All that is particular to one forge. A `read` gives null for an event of no concern, and throws at a malformed one. */
export type Adapter = {
  title: string;
  /** The variables to name in advice. A token is also looked for in `otherTokens`. */
  variables: { url: string; token: string; otherTokens: string[] };
  /** No other address ever gets the token. Null where the forge has no public instance and none is configured. */
  site(env: NodeJS.ProcessEnv): { webUrl: string; apiUrl: string } | null;
  /** Whether darn is set up as an app, which needs no token. */
  isApp?(env: NodeJS.ProcessEnv): boolean;
  connect(connection: Connection): Forge;
  /** Matches the path of a thread's page, with the groups `slug`, `kind` and `number`. */
  threadPath: RegExp;
  /** What lets darn push and open pull requests. */
  pushAdvice: string;
  webhooks: {
    isAuthentic(headers: WebhookHeaders, body: Buffer, secret: string): boolean;
    read(headers: WebhookHeaders, payload: unknown): ForgeEvent | null;
  } | null;
  pipelines: {
    /** Whether this process is a job of the forge's CI. */
    isInside(env: NodeJS.ProcessEnv): boolean;
    /** What started the job. A job that no comment or label started is taken to follow a failure. */
    read(env: NodeJS.ProcessEnv): ForgeEvent | null;
    /** Whether an edit to a comment starts a job too, which no rule of the job can prevent. */
    startOnEdits?: boolean;
  };
};
