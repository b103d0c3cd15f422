import { hexSignature, isSameSecret } from "../../http/auth.ts";
import type { Adapter } from "../adapter.ts";
import { header } from "../event.ts";
import { readActionsEvent, readEvent } from "../github/events.ts";
import { address } from "../variables.ts";
import { connect } from "./client.ts";
import { READERS } from "./events.ts";
import { readForgejoRun } from "./forgejo-run.ts";

const ADDRESSES = ["DARN_GITEA_URL", "GITEA_URL", "GITEA_SERVER_URL", "FORGEJO_URL", "FORGEJO_SERVER_URL"];

function isInside(env: NodeJS.ProcessEnv): boolean {
  return env.GITEA_ACTIONS === "true" || env.FORGEJO_ACTIONS === "true";
}

export const gitea: Adapter = {
  title: "Gitea",
  variables: { url: "DARN_GITEA_URL", token: "DARN_GITEA_TOKEN", otherTokens: ["GITEA_TOKEN", "FORGEJO_TOKEN"] },
  site(env) {
    const webUrl = address(env, ...ADDRESSES, ...(isInside(env) ? ["GITHUB_SERVER_URL"] : []));
    return webUrl === null ? null : { webUrl, apiUrl: `${webUrl}/api/v1` };
  },
  connect,
  threadPath: /^\/(?<slug>[^/]+\/[^/]+)\/(?<kind>issues|pulls)\/(?<number>\d+)(\/|$)/,
  pushAdvice: "The token needs the scopes write:repository and write:issue, and an account with write access.",
  webhooks: {
    isAuthentic: (headers, body, secret) =>
      isSameSecret(
        header(headers, "x-gitea-signature") || header(headers, "x-forgejo-signature"),
        hexSignature(body, secret),
      ),
    read(headers, payload) {
      const name = header(headers, "x-gitea-event") || header(headers, "x-forgejo-event");
      return name === "action_run_failure" ? readForgejoRun(payload) : readEvent(READERS, name, payload);
    },
  },
  pipelines: { isInside, read: (env) => readActionsEvent(READERS, env) },
};
