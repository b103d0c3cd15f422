import { createHmac } from "node:crypto";
import { isSameSecret } from "../../http/auth.ts";
import type { Adapter } from "../adapter.ts";
import { header, type WebhookHeaders } from "../event.ts";
import { address } from "../variables.ts";
import { connect } from "./client.ts";
import { readEvent, readPipelineEvent } from "./events.ts";

const SIGNING_PREFIX = "whsec_";

export const gitlab: Adapter = {
  title: "GitLab",
  variables: { url: "DARN_GITLAB_URL", token: "DARN_GITLAB_TOKEN", otherTokens: ["GITLAB_TOKEN"] },
  site(env) {
    const webUrl =
      address(env, "DARN_GITLAB_URL", "GITLAB_URL", "GITLAB_HOST", "CI_SERVER_URL") ?? "https://gitlab.com";
    return { webUrl, apiUrl: `${webUrl}/api/v4` };
  },
  connect,
  threadPath: /^\/(?<slug>.+?)\/-\/(?<kind>issues|work_items|merge_requests)\/(?<number>\d+)(\/|$)/,
  pushAdvice: "The token needs the scopes api and write_repository, and the role Developer.",
  webhooks: {
    isAuthentic: (headers, body, secret) =>
      isSameSecret(header(headers, "x-gitlab-token"), secret) || isSigned(headers, body, secret),
    read: (_, payload) => readEvent(payload),
  },
  pipelines: { isInside: (env) => env.GITLAB_CI === "true", read: readPipelineEvent, startOnEdits: true },
};

function isSigned(headers: WebhookHeaders, body: Buffer, secret: string): boolean {
  if (!secret.startsWith(SIGNING_PREFIX)) return false;
  const expected = createHmac("sha256", Buffer.from(secret.slice(SIGNING_PREFIX.length), "base64"))
    .update(`${header(headers, "webhook-id")}.${header(headers, "webhook-timestamp")}.`)
    .update(body)
    .digest("base64");
  return header(headers, "webhook-signature")
    .split(" ")
    .some((given) => isSameSecret(given, `v1,${expected}`));
}
