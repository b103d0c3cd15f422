import { z } from "zod";
import { hexSignature, isSameSecret } from "../../http/auth.ts";
import { lenient, word } from "../../report/alerts/event.ts";
import { sentryEventAddress } from "../../report/alerts/sentry-address.ts";
import { readSentryEvent } from "../../report/alerts/sentry-event.ts";
import { errandEntry } from "../tasks.ts";
import { type Hook, NO_ERROR, NOT_JSON, objectIn, storing, triaging, UNAUTHORIZED } from "./hook.ts";

const payloadSchema = z.object({
  action: lenient(z.string()),
  data: lenient(
    z.object({
      event: z.unknown().optional(),
      error: z.unknown().optional(),
      issue: lenient(
        z.object({
          web_url: lenient(z.string()),
          permalink: lenient(z.string()),
          project: lenient(z.object({ slug: word() })),
        }),
      ),
    }),
  ),
});

export const sentryHook: Hook = async ({ headers, body, secret }, service) => {
  const { env, config, queue } = service;
  // Sentry makes an integration's secret itself, so it may differ from the one that the other senders were given.
  const signature = hexSignature(body, env.SENTRY_CLIENT_SECRET?.trim() || secret);
  const given = headers["sentry-hook-signature"] ?? headers["sentry-app-signature"] ?? "";
  if (!isSameSecret(given, signature)) return UNAUTHORIZED;
  const json = objectIn(body);
  if (!json) return NOT_JSON;
  if (config.rule.length === 0) return { result: "ignored", reason: "There is no alert rule." };

  const { action, data } = payloadSchema.parse(json);
  const event = readSentryEvent(data?.event ?? data?.error);
  if (event) return triaging([event], service);

  // A hook about an issue holds no stack trace, and Sentry waits only a second for the answer.
  const url = data?.issue?.web_url ?? data?.issue?.permalink;
  if (!url || (action !== "created" && action !== "unresolved")) return NO_ERROR;
  if (!env.SENTRY_AUTH_TOKEN || !sentryEventAddress(url, env)) {
    return {
      result: "ignored",
      reason: "To fetch an issue, darn needs SENTRY_AUTH_TOKEN, and SENTRY_URL for your own Sentry.",
    };
  }
  const task = { kind: "sentry-issue", url, project: data?.issue?.project?.slug } as const;
  return storing(await queue.add(errandEntry(`sentry ${signature}`, task)));
};
