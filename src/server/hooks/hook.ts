import { isObject, parseJson } from "../../core/json.ts";
import type { ErrorEvent } from "../../report/alerts/event.ts";
import { type TriageResult, triage } from "../alerts/triage.ts";
import type { Service } from "../service.ts";

type HookRequest = { headers: Record<string, string>; body: Buffer; secret: string };
type HookFailure = "unauthorized" | "malformed" | "too-large" | "unavailable";
export type HookAnswer = { result: TriageResult | HookFailure; reason?: string };

/** Checks one sender's delivery, and stores whatever it calls for before it answers. */
export type Hook = (delivery: HookRequest, service: Service) => Promise<HookAnswer>;

export const UNAUTHORIZED: HookAnswer = {
  result: "unauthorized",
  reason:
    "The signature or secret is wrong or missing. Check the webhook's secret, and that this route is its sender's.",
};
export const NO_ERROR: HookAnswer = { result: "ignored", reason: "It holds no error." };
export const NOT_JSON: HookAnswer = { result: "malformed", reason: "The body is not a JSON object." };

export function objectIn(body: Buffer): Record<string, unknown> | null {
  const json = parseJson(new TextDecoder().decode(body));
  return isObject(json) ? json : null;
}

export async function triaging(events: readonly ErrorEvent[], service: Service): Promise<HookAnswer> {
  if (events.length === 0) return NO_ERROR;
  const result = await triage(events, service);
  if (result !== "ignored") return { result };
  return { result, reason: "No rule asks for this error, or it is older than its rule's `within`." };
}

export function storing(wasNew: boolean): HookAnswer {
  return { result: wasNew ? "stored" : "duplicate" };
}
