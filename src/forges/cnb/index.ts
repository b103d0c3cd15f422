import type { Adapter } from "../adapter.ts";
import { address } from "../variables.ts";
import { connect } from "./client.ts";
import { readPipelineEvent } from "./events.ts";

export const cnb: Adapter = {
  title: "CNB",
  variables: { url: "DARN_CNB_URL", token: "DARN_CNB_TOKEN", otherTokens: ["CNB_TOKEN"] },
  site(env) {
    const apiUrl = address(env, "DARN_CNB_API_URL", ...(env.DARN_CNB_URL ? [] : ["CNB_API_ENDPOINT"]));
    const webUrl =
      address(env, "DARN_CNB_URL", "CNB_WEB_ENDPOINT") ?? apiUrl?.replace("://api.", "://") ?? "https://cnb.cool";
    return { webUrl, apiUrl: apiUrl ?? webUrl.replace("://", "://api.") };
  },
  connect,
  threadPath: /^\/(?<slug>.+?)\/-\/(?<kind>issues|pulls)\/(?<number>\d+)(\/|$)/,
  pushAdvice: "An NPC may push only in work mode. Any other token needs the scopes repo-code:rw and repo-pr:rw.",
  webhooks: null,
  pipelines: { isInside: (env) => env.CNB === "true", read: readPipelineEvent },
};
