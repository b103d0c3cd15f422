import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { Secrets } from "../../src/core/secrets/index.ts";
import { AZURE, fakeAzure } from "../support/clouds/azure.ts";
import { AWS, fakeBedrock } from "../support/clouds/bedrock.ts";
import { fakeVertex, VERTEX } from "../support/clouds/vertex.ts";
import { plainFolder } from "../support/project.ts";
import { choose, READ, Talk } from "./support.ts";

const THINKS = [[{ thinking: "Hmm." }, { text: "Größe." }, READ]];
const AWS_KEYS = {
  AWS_REGION: AWS.region,
  AWS_ACCESS_KEY_ID: AWS.keyId,
  AWS_SECRET_ACCESS_KEY: AWS.secret,
  AWS_SESSION_TOKEN: AWS.sessionToken,
};
const CLAUDE = "bedrock/eu.anthropic.claude-sonnet-4-5-20250929-v1:0";

const talkTo = async (spec: string, baseUrl: string | null, env: NodeJS.ProcessEnv) =>
  new Talk(await choose({ spec, baseUrl, env }));
const fileOf = (text: string) => join(plainFolder({ file: text }), "file");

/** Two steps, so that the first reply is sent back. */
async function converse(talk: Talk) {
  expect(await talk.answer()).toMatchObject({ text: "Größe.", calls: [{ name: "read_file", input: READ.args }] });
  return (await talk.ask()).usage;
}

async function failureOf(work: Promise<unknown>) {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  return (error as SetupError).message;
}

describe("Azure", () => {
  const application = (origin: string) => ({
    AZURE_AUTHORITY_HOST: origin,
    AZURE_TENANT_ID: AZURE.tenant,
    AZURE_CLIENT_ID: AZURE.client,
  });

  test.each(["", "/", "/openai", "/openai/v1/"])("takes a key at the endpoint that ends in %j", async (path) => {
    const { origin, requests } = await fakeAzure(THINKS);
    const talk = await talkTo("azure/gpt-6.2-sol", null, {
      AZURE_OPENAI_ENDPOINT: origin + path,
      AZURE_OPENAI_API_KEY: AZURE.key,
    });
    expect((await converse(talk)).costUsd).toBeGreaterThan(0);
    expect(requests[1]).toMatchObject({ body: { store: false }, messages: [{}, { signatures: ["signed:Hmm."] }, {}] });
  });

  test.each(["gpt-6.2-sol", "DeepSeek-V4"])(
    "signs an application in once for %s, in the format that it has",
    async (name) => {
      for (const proof of [
        { AZURE_CLIENT_SECRET: AZURE.secret },
        { AZURE_FEDERATED_TOKEN_FILE: fileOf(`${AZURE.secret}\n`) },
      ]) {
        const { origin, tokens, requests } = await fakeAzure(THINKS);
        await converse(await talkTo(`azure/${name}`, origin, { ...application(origin), ...proof }));
        expect([tokens.issued, requests[1].wire]).toEqual([1, name.includes("gpt") ? "responses" : "chat"]);
      }
    },
  );

  test("a token is renewed before it ends, and once it is refused", async () => {
    const { origin, tokens, seen } = await fakeAzure([READ]);
    const talk = await talkTo("azure/gpt-5", origin, { ...application(origin), AZURE_CLIENT_SECRET: AZURE.secret });
    tokens.seconds = 60;
    await talk.answer();
    tokens.seconds = 3600;
    await talk.answer();
    tokens.valid.clear();
    await talk.answer();
    expect(seen.map(({ headers }) => headers.authorization?.at(-1) ?? "-").join("")).toBe("-1-22-3");
  });

  test.each([
    ["gpt-5", { AZURE_API_KEY: "hunter2" }, /refused the API key in AZURE_API_KEY/],
    ["gpt-5", { AZURE_OPENAI_AD_TOKEN: "hunter2" }, /refused the token in AZURE_OPENAI_AD_TOKEN.*fresh token/],
    ["gpt-5", { AZURE_CLIENT_SECRET: "hunter2" }, /AADSTS7000215.*Check AZURE_TENANT_ID/],
    ["gpt-5", { AZURE_FEDERATED_TOKEN_FILE: "/no/such/file" }, /holds no token/],
    ["missing", { AZURE_API_KEY: AZURE.key }, /azure\/DEPLOYMENT/],
  ])("%s with %j ends in the next step, and shows no secret", async (name, env, advice) => {
    const { origin } = await fakeAzure([READ]);
    const message = await failureOf((await talkTo(`azure/${name}`, origin, { ...application(origin), ...env })).ask());
    expect(message).toMatch(advice);
    expect(message).not.toContain("hunter2");
  });
});

describe("Bedrock", () => {
  test.each([
    ["a signature", AWS_KEYS],
    ["an API key", { AWS_DEFAULT_REGION: AWS.region, AWS_BEARER_TOKEN_BEDROCK: AWS.apiKey }],
  ])("serves Claude with %s, and its thinking and cache hold", async (_, env) => {
    const { origin, requests } = await fakeBedrock(THINKS);
    const { cachedTokens, costUsd } = await converse(await talkTo(CLAUDE, origin, env));
    expect(Math.min(cachedTokens, costUsd ?? 0)).toBeGreaterThan(0);
    expect(requests[1]).toMatchObject({
      body: { thinking: { type: "enabled" } },
      messages: [{}, { signatures: ["signed:Hmm."] }, {}],
    });
  });

  test.each(["us.amazon.nova-pro-v1:0", "arn:aws:bedrock:eu-west-1:1:application-inference-profile/a1"])(
    "serves %s through Converse, with less output if it must",
    async (name) => {
      const tooMuch = { status: 400, message: "The maximum tokens you requested exceeds the model limit of 10000." };
      const { origin, seen, requests } = await fakeBedrock([tooMuch, ...THINKS]);
      expect(await converse(await talkTo(`bedrock/${name}`, origin, AWS_KEYS))).toMatchObject({ inputTokens: 100 });
      expect(seen[0].url).toMatch(/converse-stream$/);
      expect(requests[2].results).toHaveLength(1);
    },
  );

  test.each([CLAUDE, "bedrock/amazon.nova-pro-v1:0"])(
    "an exception inside the stream of %s is tried again",
    async (spec) => {
      const { origin } = await fakeBedrock([{ streamError: "Too many tokens, please wait" }, READ]);
      const talk = await talkTo(spec, origin, AWS_KEYS);
      expect((await talk.answer()).text).toBe("");
      expect(talk.notices).toEqual([expect.stringContaining("(Too many tokens, please wait)")]);
    },
  );

  test.each([
    [CLAUDE, { AWS_SECRET_ACCESS_KEY: "other" }, /refused the key in AWS_ACCESS_KEY_ID.*bedrock:InvokeModel/],
    [CLAUDE, { AWS_REGION: "us-east-1" }, /signature does not match/],
    ["bedrock/anthropic.claude-sonnet-5-6", {}, /name an inference profile/],
  ])("%s with %j ends in the next step, and shows no secret", async (spec, env, advice) => {
    const { origin } = await fakeBedrock([READ]);
    const message = await failureOf((await talkTo(spec, origin, { ...AWS_KEYS, ...env })).ask());
    expect(message).toMatch(advice);
    expect(message).not.toContain(AWS.sessionToken);
  });
});

describe("Vertex", () => {
  test.each(["gemini-3.8-flash", "claude-sonnet-5-6"])(
    "serves %s to a service account, a user and a token",
    async (name) => {
      const { origin, tokens, requests, serviceAccount, user } = await fakeVertex(THINKS);
      tokens.valid.add("given-token");
      const ways = [
        { GOOGLE_APPLICATION_CREDENTIALS: fileOf(JSON.stringify(serviceAccount())) },
        { HOME: plainFolder({ ".config/gcloud/application_default_credentials.json": JSON.stringify(user) }) },
        { GOOGLE_OAUTH_ACCESS_TOKEN: "given-token", GOOGLE_CLOUD_PROJECT: VERTEX.project },
      ];
      for (const env of ways) {
        expect((await converse(await talkTo(`vertex/${name}`, `${origin}/v1`, env))).costUsd).toBeGreaterThan(0);
        expect(requests.at(-1)?.messages[1]).toMatchObject({ signatures: ["signed:Hmm."] });
      }
      expect(tokens.issued).toBe(2);
    },
  );

  test("serves Gemini to a key, at the effort that is set", async () => {
    const { origin, requests } = await fakeVertex(THINKS);
    const env = { GOOGLE_VERTEX_API_KEY: VERTEX.key };
    await converse(new Talk(await choose({ spec: "vertex", baseUrl: `${origin}/v1`, env, effort: "low" })));
    expect(requests[0].raw).toContain('"thinkingLevel":"low"');
  });

  test.each([
    ["vertex", { refresh_token: "old" }, /expired or revoked.*gcloud auth application-default login/],
    ["vertex", { type: "service_account", private_key: "broken" }, /private key.*is damaged/],
    ["vertex/missing", {}, /Model Garden/],
  ])("%s with %j ends in the next step", async (spec, changed, advice) => {
    const { origin, user } = await fakeVertex([READ]);
    const env = { GOOGLE_APPLICATION_CREDENTIALS: fileOf(JSON.stringify({ ...user, ...changed })) };
    expect(await failureOf((await talkTo(spec, `${origin}/v1`, env)).ask())).toMatch(advice);
  });
});

/** Choosing contacts nothing, so these are never asked. */
describe("an account", () => {
  const google = { GOOGLE_OAUTH_ACCESS_TOKEN: "token", GOOGLE_CLOUD_PROJECT: "p" };

  test.each([
    ["azure/x", { AZURE_RESOURCE_NAME: "shop", AZURE_API_KEY: "key" }, "https://shop.openai.azure.com/openai/v1"],
    ["bedrock/x", AWS_KEYS, "https://bedrock-runtime.eu-west-1.amazonaws.com"],
    ["vertex", google, "https://aiplatform.googleapis.com/v1beta1/projects/p/locations/global"],
    [
      "vertex/claude-x",
      { ...google, GOOGLE_CLOUD_LOCATION: "us-east5" },
      "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5",
    ],
    [
      "vertex/claude-x",
      { ...google, GOOGLE_VERTEX_LOCATION: "eu" },
      "https://aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu",
    ],
  ])("of %s with %j is at %s", async (spec, env, address) => {
    expect((await choose({ spec, env }))?.address).toBe(address);
  });

  test.each([
    ["azure/x", { AZURE_API_KEY: "key" }, "Set AZURE_OPENAI_ENDPOINT"],
    ["azure/x", { AZURE_RESOURCE_NAME: "shop" }, "az login"],
    ["azure/x", { AZURE_RESOURCE_NAME: "shop", AZURE_CLIENT_SECRET: "secret" }, "Set AZURE_TENANT_ID"],
    ["azure/x", { AZURE_RESOURCE_NAME: "other.example/", AZURE_API_KEY: "key" }, "no plain name"],
    ["bedrock/x", { AWS_REGION: "us-east-1" }, "Set AWS_BEARER_TOKEN_BEDROCK"],
    ["bedrock/x", { AWS_BEARER_TOKEN_BEDROCK: "key" }, "Set AWS_REGION"],
    ["bedrock/x", { AWS_ACCESS_KEY_ID: "id" }, "Set both"],
    ["bedrock/x", { ...AWS_KEYS, AWS_REGION: "x.example#" }, "no plain name"],
    ["vertex", {}, "gcloud auth application-default login"],
    ["vertex/claude-x", { GOOGLE_VERTEX_API_KEY: "key" }, "no credentials for claude-x"],
    ["vertex", { GOOGLE_OAUTH_ACCESS_TOKEN: "token" }, "Set GOOGLE_CLOUD_PROJECT"],
    ["vertex", { GOOGLE_APPLICATION_CREDENTIALS: "/no/such/file" }, "cannot be read"],
  ])("of %s with %j is refused at once, whatever the project's .env holds", async (spec, env, advice) => {
    const projectEnv = { AZURE_API_KEY: "key", AWS_BEARER_TOKEN_BEDROCK: "key", GOOGLE_VERTEX_API_KEY: "key" };
    expect(await failureOf(choose({ spec, env, projectEnv }))).toContain(advice);
  });

  test("at Vertex pays a tenth more for Claude outside the global location", async () => {
    const priceAt = async (GOOGLE_CLOUD_LOCATION: string) =>
      (await choose({ spec: "vertex/claude-sonnet-5-6", env: { ...google, GOOGLE_CLOUD_LOCATION } }))?.costOfInput(1e6);
    expect([await priceAt("global"), await priceAt("us-east5")]).toEqual([2, 2.2]);
  });

  test.each([
    ...["AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "AZURE_OPENAI_AD_TOKEN", "AZURE_CLIENT_SECRET", "AWS_SESSION_TOKEN"],
    ...["AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "GOOGLE_VERTEX_API_KEY", "GOOGLE_OAUTH_ACCESS_TOKEN"],
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
  ])("has its %s masked", (name) => {
    expect(new Secrets({ environment: { [name]: "plain words 42" } }).mask("saw plain words 42")).not.toContain("42");
  });
});
