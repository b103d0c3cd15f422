import { hexSignature, isSameSecret } from "../../http/auth.ts";
import type { Adapter } from "../adapter.ts";
import { header } from "../event.ts";
import { address } from "../variables.ts";
import { appId } from "./app.ts";
import { connect } from "./client.ts";
import { READERS, readActionsEvent, readEvent } from "./events.ts";

const PUBLIC = { webUrl: "https://github.com", apiUrl: "https://api.github.com" };

export const github: Adapter = {
  title: "GitHub",
  variables: { url: "DARN_GITHUB_URL", token: "DARN_GITHUB_TOKEN", otherTokens: ["GITHUB_TOKEN", "GH_TOKEN"] },
  site(env) {
    const apiUrl = address(env, "DARN_GITHUB_API_URL", ...(env.DARN_GITHUB_URL ? [] : ["GITHUB_API_URL"]));
    const besideApi = apiUrl?.replace(/\/api\/v3$/, "").replace("://api.", "://");
    const webUrl = address(env, "DARN_GITHUB_URL", "GITHUB_SERVER_URL") ?? besideApi ?? PUBLIC.webUrl;
    return { webUrl, apiUrl: apiUrl ?? (webUrl === PUBLIC.webUrl ? PUBLIC.apiUrl : `${webUrl}/api/v3`) };
  },
  isApp: (env) => appId(env) !== null,
  connect,
  threadPath: /^\/(?<slug>[^/]+\/[^/]+)\/(?<kind>issues|pull)\/(?<number>\d+)(\/|$)/,
  pushAdvice:
    'The token needs write access to contents and pull requests. A workflow\'s own token also needs the setting "Allow GitHub Actions to create and approve pull requests".',
  webhooks: {
    isAuthentic: (headers, body, secret) =>
      isSameSecret(header(headers, "x-hub-signature-256"), `sha256=${hexSignature(body, secret)}`),
    read: (headers, payload) => readEvent(READERS, header(headers, "x-github-event"), payload),
  },
  pipelines: { isInside: (env) => env.GITHUB_ACTIONS === "true", read: (env) => readActionsEvent(READERS, env) },
};
