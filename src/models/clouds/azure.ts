import { readFileSync } from "node:fs";
import { SetupError, tryOr } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { type GivenAccount, type ModelAccount, variableIn } from "../account.ts";
import { checkedName, checkedUrl } from "../address.ts";
import { findCli } from "./cli.ts";
import { Login, tokenLogin } from "./login.ts";
import { exchange } from "./oauth.ts";

const RESOURCE = "https://cognitiveservices.azure.com";
const NEEDS = 'the role "Cognitive Services OpenAI User" on this resource';

export function azureAccount({ env, baseUrl, key }: GivenAccount): ModelAccount {
  const address = baseUrl ?? addressIn(env);
  // The portal shows a resource's address with no path.
  const isBare = new URL(address).pathname === "/";
  const versioned = isBare ? `${address}/openai/v1` : address.replace(/\/openai$/, "$&/v1");
  const token = variableIn(env, "AZURE_OPENAI_AD_TOKEN");
  if (key) return { baseUrl: versioned, key };
  return {
    baseUrl: versioned,
    key,
    login: token ? tokenLogin(token.variable, token.value) : (applicationLogin(env) ?? cliLogin(env)),
  };
}

function addressIn(env: NodeJS.ProcessEnv): string {
  const [endpoint, resource] = [variableIn(env, "AZURE_OPENAI_ENDPOINT"), variableIn(env, "AZURE_RESOURCE_NAME")];
  if (endpoint) return checkedUrl(endpoint.value, endpoint.variable);
  if (resource) return checkedUrl(`https://${checkedName(resource)}.openai.azure.com`, resource.variable);
  throw new SetupError(
    "Azure needs your resource's address.",
    "Set AZURE_OPENAI_ENDPOINT to https://RESOURCE.openai.azure.com.",
  );
}

/** A service principal, with a secret or with a workload identity's token. */
function applicationLogin(env: NodeJS.ProcessEnv): Login | null {
  const proof = variableIn(env, "AZURE_CLIENT_SECRET", "AZURE_FEDERATED_TOKEN_FILE");
  if (!proof) return null;
  const [tenant, client] = [variableIn(env, "AZURE_TENANT_ID"), variableIn(env, "AZURE_CLIENT_ID")];
  if (!tenant || !client)
    throw new SetupError(`${proof.variable} is set alone.`, "Set AZURE_TENANT_ID and AZURE_CLIENT_ID too.");
  const host = variableIn(env, "AZURE_AUTHORITY_HOST")?.value ?? "login.microsoftonline.com";
  const authority = checkedUrl(host.includes("://") ? host : `https://${host}`, "AZURE_AUTHORITY_HOST");
  const url = `${authority}/${checkedName(tenant)}/oauth2/v2.0/token`;
  return new Login("the application in AZURE_CLIENT_ID", `Give it ${NEEDS}.`, (signal) => {
    const grant = { grant_type: "client_credentials", client_id: client.value, scope: `${RESOURCE}/.default` };
    const shown = proof.variable === "AZURE_CLIENT_SECRET" ? { client_secret: proof.value } : assertionIn(proof.value);
    return exchange(
      url,
      { ...grant, ...shown },
      `Check AZURE_TENANT_ID, AZURE_CLIENT_ID and ${proof.variable}.`,
      signal,
    );
  });
}

/** The file is replaced now and then, so it is read each time. */
function assertionIn(file: string): Record<string, string> {
  const client_assertion = tryOr("", () => readFileSync(file, "utf8").trim());
  if (!client_assertion) throw new SetupError(`${file} holds no token.`, "Check AZURE_FEDERATED_TOKEN_FILE.");
  return { client_assertion, client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer" };
}

function cliLogin(env: NodeJS.ProcessEnv): Login {
  const cli = findCli("az", env);
  if (!cli) {
    throw new SetupError(
      "There are no credentials for Azure.",
      "Set AZURE_OPENAI_API_KEY, or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET; or install the Azure CLI and run `az login`.",
    );
  }
  const signIn = "Run `az login`, or set AZURE_OPENAI_API_KEY.";
  return new Login("the Azure CLI's account", `Give it ${NEEDS}.`, async (signal) => {
    const printed = await cli(
      ["account", "get-access-token", "--resource", RESOURCE, "--output", "json"],
      signIn,
      signal,
    );
    const { accessToken, expires_on }: Record<string, unknown> = Object(parseJson(printed));
    if (typeof accessToken !== "string") throw new SetupError("The Azure CLI printed no token.", signIn);
    return { secret: accessToken, expiresAt: 1000 * Number(expires_on) };
  });
}
