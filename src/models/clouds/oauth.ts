import { SetupError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { request } from "../../http/request.ts";
import { faultOf } from "../faults.ts";
import { HttpError } from "../transport.ts";
import type { CloudCredential } from "./login.ts";

const LIMITS = { timeoutMs: 30_000, limit: { bytes: 2 ** 20 } };
const SECRET_FIELD = /secret|token|assertion$/;

/** Trades a grant for an access token. A refusal is a SetupError; any other failure is worth another try. */
export async function exchange(
  url: string,
  grant: Record<string, string>,
  nextStep: string,
  signal: AbortSignal,
): Promise<CloudCredential> {
  const sent = {
    headers: { "content-type": "application/x-www-form-urlencoded" },
    body: `${new URLSearchParams(grant)}`,
  };
  const { status, headers, text } = await request(new URL(url), { ...LIMITS, ...sent, signal });
  const { access_token, expires_in, error_description }: Record<string, unknown> = Object(parseJson(text));
  if (status === 200 && typeof access_token === "string")
    return { secret: access_token, expiresAt: Date.now() + 1000 * Number(expires_in) };

  const secrets = Object.entries(grant).flatMap(([field, value]) => (SECRET_FIELD.test(field) ? [value] : []));
  // A reply of 200 may hold a token under another name.
  const said = status === 200 ? "no access token" : String(error_description ?? text);
  const { detail } = faultOf(new HttpError(status, headers, said), secrets);
  if (status === 429 || status >= 500) throw new Error(`signing in at ${url} failed with ${detail}`);
  throw new SetupError(`Signing in at ${url} failed (${detail}).`, nextStep);
}
