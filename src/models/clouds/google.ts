import { sign } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { SetupError, tryOr } from "../../core/errors.ts";
import { type GivenAccount, type ModelAccount, variableIn } from "../account.ts";
import { checkedName, checkedUrl } from "../address.ts";
import { isClaude, versionOf } from "../families.ts";
import { findCli } from "./cli.ts";
import { Login, tokenLogin } from "./login.ts";
import { exchange } from "./oauth.ts";

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const SIGN_IN =
  "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS to a service account's key file";
const NEEDS = 'Check that the Vertex AI API is on in this project, and that the account has the role "Vertex AI User".';
/** Outside the global location, Claude costs a tenth more from this version on. */
const PREMIUM = { since: 4.5, factor: 1.1 };

const field = z.string().default("");
const credentialsFile = z.object({
  type: z.string(),
  token_uri: z.string().default("https://oauth2.googleapis.com/token"),
  ...{ project_id: field, quota_project_id: field, client_email: field, private_key: field },
  ...{ client_id: field, client_secret: field, refresh_token: field },
});
type CredentialsFile = z.output<typeof credentialsFile> & { path: string };

export function googleAccount({ name, env, baseUrl, key }: GivenAccount): ModelAccount {
  // A key belongs to no project, and serves only Google's own models.
  if (key && !isClaude(name)) return { baseUrl: baseUrl ?? "https://aiplatform.googleapis.com/v1", key };

  const token = variableIn(env, "GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN");
  const file = token ? null : readCredentials(env);
  const login = token ? tokenLogin(token.variable, token.value) : file && fileLogin(file, env);
  if (!login)
    throw new SetupError(
      `There are no credentials for ${name} on Vertex.`,
      `${SIGN_IN}, or GOOGLE_OAUTH_ACCESS_TOKEN to a token.`,
    );

  const named = variableIn(env, "GOOGLE_VERTEX_LOCATION", "GOOGLE_CLOUD_LOCATION");
  const location = /\/locations\/([^/]+)$/.exec(baseUrl ?? "")?.[1] ?? (named ? checkedName(named) : "global");
  const root =
    baseUrl ?? checkedUrl(`https://${hostOf(location)}/${isClaude(name) ? "v1" : "v1beta1"}`, "The location");
  return {
    baseUrl: root.includes("/projects/") ? root : `${root}/projects/${projectOf(env, file)}/locations/${location}`,
    key: null,
    login,
    priceFactor: location !== "global" && versionOf("claude", name) >= PREMIUM.since ? PREMIUM.factor : 1,
  };
}

function hostOf(location: string): string {
  if (location === "global") return "aiplatform.googleapis.com";
  return location.includes("-") ? `${location}-aiplatform.googleapis.com` : `aiplatform.${location}.rep.googleapis.com`;
}

function projectOf(env: NodeJS.ProcessEnv, file: CredentialsFile | null): string {
  const value = file?.project_id || file?.quota_project_id;
  const named = variableIn(env, "GOOGLE_VERTEX_PROJECT", "GOOGLE_CLOUD_PROJECT");
  const project = named ?? (value ? { variable: `The project in ${file?.path}`, value } : null);
  if (!project) throw new SetupError("Vertex needs a project.", "Set GOOGLE_CLOUD_PROJECT to its id.");
  return checkedName(project);
}

/** Google's "application default credentials", without their last resort, the metadata address. */
function readCredentials(env: NodeJS.ProcessEnv): CredentialsFile | null {
  const named = variableIn(env, "GOOGLE_APPLICATION_CREDENTIALS")?.value;
  const folder = env.CLOUDSDK_CONFIG || (env.HOME && join(env.HOME, ".config/gcloud"));
  const path = named ? resolve(named) : folder && join(folder, "application_default_credentials.json");
  if (!path || (!named && !existsSync(path))) return null;
  const file = tryOr(null, () => credentialsFile.parse(JSON.parse(readFileSync(path, "utf8"))));
  if (!file) throw new SetupError(`${path} cannot be read as Google's credentials.`, `${SIGN_IN}.`);
  return { ...file, path, token_uri: checkedUrl(file.token_uri, `The token_uri in ${path}`) };
}

function fileLogin(file: CredentialsFile, env: NodeJS.ProcessEnv): Login {
  const { type, path, token_uri, client_id, client_secret, refresh_token } = file;
  const login = (obtain: ConstructorParameters<typeof Login>[2]): Login =>
    new Login(`the account in ${path}`, NEEDS, obtain);
  if (type === "service_account") {
    const grant_type = "urn:ietf:params:oauth:grant-type:jwt-bearer";
    return login(async (signal) =>
      exchange(token_uri, { grant_type, assertion: assertionOf(file) }, `${SIGN_IN}.`, signal),
    );
  }
  if (type === "authorized_user") {
    const grant = { grant_type: "refresh_token", client_id, client_secret, refresh_token };
    return login((signal) => exchange(token_uri, grant, `${SIGN_IN}.`, signal));
  }
  // Federated and impersonated accounts take several steps, which gcloud knows.
  const cli = findCli("gcloud", {
    ...env,
    GOOGLE_APPLICATION_CREDENTIALS: path,
    CLOUDSDK_CORE_CHECK_GCE_METADATA: "false",
  });
  if (!cli)
    throw new SetupError(
      `${path} is of a type that needs gcloud.`,
      "Install it, or set GOOGLE_OAUTH_ACCESS_TOKEN to a token.",
    );
  return login(async (signal) => ({
    secret: await cli(["auth", "application-default", "print-access-token"], `${SIGN_IN}.`, signal),
  }));
}

/** A JSON Web Token in which a service account asks for an hour's access. */
function assertionOf({ path, client_email, private_key, token_uri }: CredentialsFile): string {
  const iat = Math.floor(Date.now() / 1000);
  const parts = [
    { alg: "RS256", typ: "JWT" },
    { iss: client_email, scope: SCOPE, aud: token_uri, iat, exp: iat + 3600 },
  ];
  const claims = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const signature = tryOr(null, () => sign("sha256", Buffer.from(claims), private_key));
  if (!signature) throw new SetupError(`The private key in ${path} is damaged.`, "Download the key file again.");
  return `${claims}.${signature.toString("base64url")}`;
}
