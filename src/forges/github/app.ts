import { createSign } from "node:crypto";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { messageOf, SetupError } from "../../core/errors.ts";
import { bearer } from "../../http/send.ts";
import { Api, type ApiOptions, orElse } from "../api.ts";
import { created } from "../fields.ts";
import { variable } from "../variables.ts";

export type Identity = { token(isStale: boolean): Promise<string>; name(): Promise<string> };

const RENEW_BEFORE_MS = 10 * 60_000;
/** Each is one request with its retries, which take nearly two seconds. */
const ROUNDS_FOR_A_NEW_TOKEN = 3;
const JWT_SECONDS = 540;
const CLOCK_DRIFT_SECONDS = 60;

export function appId(env: NodeJS.ProcessEnv): string | null {
  return variable(env, "DARN_GITHUB_APP_ID", "GITHUB_APP_ID");
}

/** A GitHub App, whose tokens reach this one repository and are renewed before they expire. */
export function appIdentity(env: NodeJS.ProcessEnv, slug: string, options: Omit<ApiOptions, "credentials">): Identity {
  const api = new Api({ ...options, credentials: async () => bearer(signedClaim(env)) });
  let current: { token: string; expires_at: string } | null = null;
  return {
    async token(isStale) {
      if (!current || isStale || Date.parse(current.expires_at) - Date.now() < RENEW_BEFORE_MS) {
        const installation = await api.get(`/repos/${slug}/installation`, created);
        current = await api.send(
          "POST",
          `/app/installations/${installation.id}/access_tokens`,
          { repositories: slug.split("/").slice(1) },
          z.object({ token: z.string(), expires_at: z.string() }),
        );
        await untilKnown(current.token, slug, options);
      }
      return current.token;
    },
    name: async () => `${(await api.get("/app", z.object({ slug: z.string() }))).slug}[bot]`,
  };
}

/** A new token may be refused for its first five seconds, and git would not ask twice. */
async function untilKnown(token: string, slug: string, options: Omit<ApiOptions, "credentials">): Promise<void> {
  const api = new Api({ ...options, credentials: async () => bearer(token) });
  for (let round = 0; round < ROUNDS_FOR_A_NEW_TOKEN; round++) {
    if (await api.text(`/repos/${slug}`).catch(orElse(null, 401))) return;
  }
}

function signedClaim(env: NodeJS.ProcessEnv): string {
  const now = Math.floor(Date.now() / 1000);
  const claim = [
    { alg: "RS256", typ: "JWT" },
    { iss: appId(env), iat: now - CLOCK_DRIFT_SECONDS, exp: now + JWT_SECONDS },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  try {
    return `${claim}.${createSign("RSA-SHA256").update(claim).sign(privateKey(env), "base64url")}`;
  } catch (error) {
    throw new SetupError(
      `The GitHub App's key cannot be used (${messageOf(error)}).`,
      "Set DARN_GITHUB_APP_PRIVATE_KEY to its PEM text, or DARN_GITHUB_APP_PRIVATE_KEY_FILE to its path.",
    );
  }
}

function privateKey(env: NodeJS.ProcessEnv): string {
  const file = variable(env, "DARN_GITHUB_APP_PRIVATE_KEY_FILE");
  if (file) return readFileSync(file, "utf8");
  return (variable(env, "DARN_GITHUB_APP_PRIVATE_KEY", "GITHUB_APP_PRIVATE_KEY") ?? "").replaceAll("\\n", "\n");
}
