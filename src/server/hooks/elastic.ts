import { isSameSecret } from "../../http/auth.ts";
import { readEcsEvent } from "../../report/alerts/ecs-event.ts";
import { pollEntry } from "../tasks.ts";
import { type Hook, NOT_JSON, objectIn, storing, triaging, UNAUTHORIZED } from "./hook.ts";

const MAX_HITS = 1000;
/** The hooks of one such period share a poll, which is made at its end. */
const PERIOD_MILLISECONDS = 2000;

/** Takes `{"source": NAME}`, which has darn query that source, or `{"hits": […]}` with the documents themselves. */
export const elasticHook: Hook = async ({ headers, body, secret }, service) => {
  if (!isSameSecret(secretIn(headers.authorization ?? ""), secret)) return UNAUTHORIZED;
  const json = objectIn(body);
  if (!json) return NOT_JSON;
  const { source, hits } = json;

  if (Array.isArray(hits)) {
    if (hits.length > MAX_HITS)
      return { result: "malformed", reason: `Send at most ${MAX_HITS} hits, or name a source.` };
    const events = hits.flatMap((hit) => readEcsEvent(hit) ?? []);
    return triaging(events, service);
  }
  if (typeof source !== "string" || !Object.hasOwn(service.config.source, source)) {
    return { result: "ignored", reason: "It has no `hits`, and no `source` of the configuration." };
  }
  const at = (Math.floor(Date.now() / PERIOD_MILLISECONDS) + 1) * PERIOD_MILLISECONDS;
  return storing(await service.queue.addUnlessWaiting(pollEntry(source, at)));
};

/** Neither Kibana nor OpenSearch signs a request. The secret is a bearer token, or the password of any user. */
function secretIn(authorization: string): string {
  const [, scheme = "", value = ""] = /^(\w+) (.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === "bearer") return value;
  const credentials = Buffer.from(value, "base64").toString();
  return scheme.toLowerCase() === "basic" ? credentials.replace(/^[^:]*:/, "") : "";
}
