import { SetupError } from "../../core/errors.ts";
import { describeEvent, type ErrorEvent, titleOf } from "./event.ts";
import { requestJson } from "./request.ts";
import { sentryEventAddress } from "./sentry-address.ts";
import { readSentryEvent } from "./sentry-event.ts";

/** The issue as a bug report. */
export async function readSentryIssue(page: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<string> {
  const event = await fetchSentryIssue(page, env, signal);
  if (!event) throw new SetupError("That Sentry issue has no exception.", "Describe the bug in `--issue FILE`.");
  return `# ${titleOf(event)}\n\n${describeEvent(event)}`;
}

export async function fetchSentryIssue(
  page: string,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<ErrorEvent | null> {
  const address = sentryEventAddress(page, env);
  if (!address) throw new SetupError(`${page} is no Sentry issue.`, "For a Sentry of your own, set SENTRY_URL.");
  const advice = "Set SENTRY_AUTH_TOKEN to a token that has `event:read` for the issue's organisation.";
  const token = /^\s*([!-~]+)\s*$/.exec(env.SENTRY_AUTH_TOKEN ?? "")?.[1];
  if (!token) throw new SetupError("darn has no token for Sentry.", advice);
  const json = await requestJson(address, { headers: { authorization: `Bearer ${token}` }, signal }, advice);
  const event = readSentryEvent(json);
  return event && { ...event, url: page };
}
