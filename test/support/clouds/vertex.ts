import { generateKeyPairSync, verify } from "node:crypto";
import { once } from "../../../src/core/once.ts";
import { demand, type Script } from "../model-server/script.ts";
import { cloudFront, formIn, json, Tokens } from "./front.ts";

export const VERTEX = { key: "made-up-vertex-key-42", project: "shop-1", refreshToken: "1//made-up-refresh-7" };

const keyPair = once(() => generateKeyPairSync("rsa", { modulusLength: 2048 }));
const EMAIL = "darn@shop-1.iam.example";
const ROUTE =
  /^\/v1(?<scope>\/projects\/[^/]+\/locations\/[^/]+)?\/publishers\/(?<maker>google|anthropic)\/models\/(?<model>[^/:]+):(?<method>.+)$/;

/** Vertex and Google's sign-in, with the credential files that lead to it. No model is named `missing`. */
export async function fakeVertex(script: Script) {
  const tokens = new Tokens();
  const front = await cloudFront(script, (incoming, forward) => {
    const { url, headers, raw } = incoming;
    if (url === "/token") {
      const isValid = isValidGrant(formIn(incoming), `http://${headers.host}/token`);
      return isValid
        ? tokens.issue()
        : json(400, { error: "invalid_grant", error_description: "Token has been expired or revoked." });
    }
    const { scope, maker, model, method } = ROUTE.exec(url)?.groups ?? {};
    demand(model, `no route ${url}`);
    const key = headers["x-goog-api-key"];
    demand(
      key ? !scope && !headers.authorization : scope?.includes(`/${VERTEX.project}/`),
      "wrong project, or a key with one",
    );
    if (key !== VERTEX.key && !tokens.accepts(headers))
      return json(401, [
        {
          error: {
            code: 401,
            status: "UNAUTHENTICATED",
            message: `Invalid credentials ${key ?? headers.authorization}`,
          },
        },
      ]);
    if (model === "missing") return json(404, { error: { code: 404, message: "Publisher Model was not found." } });
    const body = JSON.parse(raw);
    if (maker === "google") {
      demand(method === "streamGenerateContent?alt=sse", `no method ${method}`);
      return forward(`/models/${model}:streamGenerateContent`, body);
    }
    demand(method === "streamRawPredict" && body.stream, `no method ${method}`);
    demand(
      body.anthropic_version === "vertex-2023-10-16" && !body.model,
      "wrong anthropic_version, or a model in the body",
    );
    return forward("/messages", { ...body, model });
  });
  const token_uri = `${front.origin}/token`;
  const private_key = () => keyPair().privateKey.export({ type: "pkcs8", format: "pem" });
  return {
    ...front,
    tokens,
    serviceAccount: () => ({
      type: "service_account",
      project_id: VERTEX.project,
      client_email: EMAIL,
      private_key: private_key(),
      token_uri,
    }),
    user: {
      type: "authorized_user",
      client_id: "id",
      client_secret: "secret",
      refresh_token: VERTEX.refreshToken,
      quota_project_id: VERTEX.project,
      token_uri,
    },
  };
}

function isValidGrant({ grant_type, assertion = "", ...user }: Record<string, string>, audience: string): boolean {
  if (grant_type === "refresh_token")
    return user.refresh_token === VERTEX.refreshToken && !!user.client_id && !!user.client_secret;
  demand(grant_type === "urn:ietf:params:oauth:grant-type:jwt-bearer", "unsupported_grant_type");
  const [head = "", claims = "", signature = ""] = assertion.split(".");
  const [{ alg }, { iss, aud, scope, iat, exp }] = [head, claims].map((it) =>
    JSON.parse(`${Buffer.from(it, "base64url")}`),
  );
  demand(
    alg === "RS256" && iss === EMAIL && aud === audience && scope.endsWith("/auth/cloud-platform"),
    "wrong claims",
  );
  demand(Math.abs(iat - Date.now() / 1000) < 300 && exp > iat && exp - iat <= 3600, "wrong lifetime");
  return verify("sha256", Buffer.from(`${head}.${claims}`), keyPair().publicKey, Buffer.from(signature, "base64url"));
}
