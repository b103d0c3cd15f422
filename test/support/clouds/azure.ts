import { demand, type Script } from "../model-server/script.ts";
import { cloudFront, formIn, json, Tokens } from "./front.ts";

export const AZURE = {
  key: "0a1b2c3d4e5f60718293a4b5c6d7e8f9",
  tenant: "tenant-1",
  client: "client-1",
  secret: "made~up+Secret.7Qx",
};
const ASSERTION = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";

/** A resource and its sign-in. Only a deployment of OpenAI's own has Responses, and none is named `missing`. */
export async function fakeAzure(script: Script) {
  const tokens = new Tokens();
  const front = await cloudFront(script, (incoming, forward) => {
    const { url, headers, raw } = incoming;
    if (url === `/${AZURE.tenant}/oauth2/v2.0/token`) {
      const { grant_type, scope, client_id, ...proof } = formIn(incoming);
      demand(grant_type === "client_credentials" && client_id === AZURE.client, "wrong grant");
      demand(scope === "https://cognitiveservices.azure.com/.default", "wrong scope");
      const secret = proof.client_assertion_type === ASSERTION ? proof.client_assertion : proof.client_secret;
      if (secret === AZURE.secret) return tokens.issue();
      return json(401, {
        error: "invalid_client",
        error_description: `AADSTS7000215: Invalid client secret ${secret}`,
      });
    }
    const path = /^\/openai\/v1(\/responses|\/chat\/completions)$/.exec(url)?.[1];
    demand(path, `no route ${url}`);
    demand(!(headers["api-key"] && headers.authorization), "both a key and a token");
    if (headers["api-key"] !== AZURE.key && !tokens.accepts(headers))
      return json(401, {
        error: { code: "401", message: `Access denied: ${headers["api-key"] ?? headers.authorization}` },
      });
    const body = JSON.parse(raw);
    demand(!("max_tokens" in body), "use max_completion_tokens");
    if (body.model === "missing")
      return json(404, {
        error: { code: "DeploymentNotFound", message: "The API deployment for this resource does not exist." },
      });
    if (path === "/responses" && !body.model.includes("gpt"))
      return json(400, {
        error: { code: "OperationNotSupported", message: "The requested operation is unsupported." },
      });
    return forward(path, body);
  });
  return { ...front, tokens };
}
