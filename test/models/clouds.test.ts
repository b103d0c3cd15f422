import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AZURE, fakeAzure } from "../support/clouds/azure.ts";
import { AWS, fakeBedrock } from "../support/clouds/bedrock.ts";
import { fakeVertex, VERTEX } from "../support/clouds/vertex.ts";
import { darnIn } from "../support/darn.ts";
import { plainFolder, read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { call, SWITCH, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { choose, READ, Talk } from "./support.ts";

/** A folder to be all of PATH, with a stand-in for a cloud's command line, which knows only the given calls. */
function standIn(name: string, answers: Record<string, string | object>) {
  const folder = tempFolder();
  const cases = Object.entries(answers).map(
    ([args, it]) => `"${args}") echo '${typeof it === "string" ? it : JSON.stringify(it)}';;`,
  );
  const script = `#!/bin/sh\necho "$AWS_EC2_METADATA_DISABLED$CLOUDSDK_CORE_CHECK_GCE_METADATA" >> ${folder}/calls
case "$*" in ${cases.join(" ")} *) echo "Token has expired" >&2; exit 1;; esac\n`;
  writeFileSync(join(folder, name), script, { mode: 0o755 });
  return folder;
}

async function twoSteps(spec: string, baseUrl: string, env: NodeJS.ProcessEnv) {
  const talk = new Talk(await choose({ spec, baseUrl, env }));
  await talk.answer();
  await talk.answer();
}

describe("a cloud's own command line", () => {
  const credentials = {
    Version: 1,
    AccessKeyId: AWS.keyId,
    SecretAccessKey: AWS.secret,
    SessionToken: AWS.sessionToken,
  };
  const aws = { "configure get region": AWS.region, "configure export-credentials --format process": credentials };

  test.each([
    [undefined, "true"],
    ["false", "false"],
  ])("gives an AWS profile once, and with AWS_EC2_METADATA_DISABLED=%s is told %s", async (given, told) => {
    const [{ origin }, PATH] = [await fakeBedrock([READ]), standIn("aws", aws)];
    await twoSteps("bedrock/eu.anthropic.claude-sonnet-5-6", origin, { PATH, AWS_EC2_METADATA_DISABLED: given });
    expect(read(PATH, "calls")).toBe(`${told}\n${told}\n`);
  });

  test("gives Azure's token", async () => {
    const { origin, tokens } = await fakeAzure([READ]);
    tokens.valid.add("from-az");
    const token = { accessToken: "from-az", expires_on: Math.floor(Date.now() / 1000) + 3600 };
    const PATH = standIn("az", {
      "account get-access-token --resource https://cognitiveservices.azure.com --output json": token,
    });
    await twoSteps("azure/gpt-5", origin, { PATH });
    expect(read(PATH, "calls")).toBe("\n");
  });

  test("gives the token of a federated Google account", async () => {
    const { origin, tokens } = await fakeVertex([READ]);
    tokens.valid.add("from-gcloud");
    const PATH = standIn("gcloud", { "auth application-default print-access-token": "from-gcloud" });
    const CLOUDSDK_CONFIG = plainFolder({ "application_default_credentials.json": '{"type": "external_account"}' });
    await twoSteps("vertex", `${origin}/v1`, { PATH, CLOUDSDK_CONFIG, GOOGLE_CLOUD_PROJECT: VERTEX.project });
    expect(read(PATH, "calls")).toBe("false\n");
  });

  test("is quoted when it fails, with the next step", async () => {
    const { origin } = await fakeBedrock([READ]);
    const failing = twoSteps("bedrock/x", origin, { PATH: standIn("aws", {}), AWS_REGION: AWS.region });
    await expect(failing).rejects.toThrow(/Token has expired.*aws sso login/);
  });

  test("is never one of the project's packages", async () => {
    const PATH = join(plainFolder({ "node_modules/.bin/other": "" }), "node_modules/.bin");
    writeFileSync(join(PATH, "aws"), "#!/bin/sh\n", { mode: 0o755 });
    await expect(choose({ spec: "bedrock/x", env: { PATH, AWS_REGION: AWS.region } })).rejects.toThrow(
      "no credentials",
    );
  });
});

describe("the built bundle", { tags: "slow" }, () => {
  needs("bwrap");

  const SCRIPT = [
    [shell("env; grep -r . key ignored; cat notes.txt"), call("read_file", { path: "key" })],
    [SWITCH.fix, submit()],
  ];

  async function fixAt(root: string, model: string, baseUrl: string, env: Record<string, string>, ...flags: string[]) {
    const { stdout } = await darnIn(root).run(
      ["fix", "--json", "--no-review", "--model", model, "--base-url", baseUrl, ...flags, ...SWITCH.args],
      { env },
    );
    expect(JSON.parse(stdout)).toMatchObject({ verdict: "verified" });
    expect(JSON.parse(stdout).usage.costUsd).toBeGreaterThan(0);
  }

  test("repairs through Azure", async () => {
    const { origin, requests } = await fakeAzure(SCRIPT);
    await fixAt(plainFolder(SWITCH.files), "azure/gpt-6.2-sol", origin, { AZURE_OPENAI_API_KEY: AZURE.key });
    expect(requests[1].results[0]).toContain("PATH=");
    expect(requests[1].text).not.toContain("AZURE");
  });

  test("repairs through Bedrock", async () => {
    const { origin, requests } = await fakeBedrock(SCRIPT);
    const env = {
      AWS_REGION: AWS.region,
      AWS_ACCESS_KEY_ID: AWS.keyId,
      AWS_SECRET_ACCESS_KEY: AWS.secret,
      AWS_SESSION_TOKEN: AWS.sessionToken,
    };
    await fixAt(plainFolder(SWITCH.files), "bedrock/eu.anthropic.claude-sonnet-5-6", origin, env);
    expect(requests[1].text).not.toContain("AWS_");
  });

  test.each(["key", "ignored/key"])(
    "repairs through Vertex, and keeps the credentials at %s to itself",
    async (path) => {
      const { origin, requests, user } = await fakeVertex(SCRIPT);
      const root = repository({
        ...SWITCH.files,
        ".gitignore": "ignored/\n",
        "notes.txt": `noted ${VERTEX.refreshToken}\n`,
      });
      writeFiles(root, { [path]: JSON.stringify(user) });
      await fixAt(root, "vertex", `${origin}/v1`, { GOOGLE_APPLICATION_CREDENTIALS: join(root, path) });
      expect(requests[1].results[0]).toContain("noted ");
      for (const secret of ["authorized_user", VERTEX.refreshToken, "minted-token"])
        expect(requests[1].text).not.toContain(secret);
    },
  );

  test("hides credentials in a folder that commands can read", async () => {
    const folder = tempFolder();
    const { origin, requests, user } = await fakeVertex([shell(`cat ${folder}/*`), [SWITCH.fix, submit()]]);
    writeFiles(folder, { key: JSON.stringify(user), other: "open to all" });
    const env = { GOOGLE_APPLICATION_CREDENTIALS: join(folder, "key") };
    await fixAt(plainFolder(SWITCH.files), "vertex", `${origin}/v1`, env, "--allow-path", folder);
    expect(requests[1].results[0]).toContain("open to all");
    expect(requests[1].text).not.toContain("authorized_user");
  });

  test("holds none of the clouds' SDKs, so that a start does not read them", async () => {
    await darnIn(".").run(["--version"]);
    expect(read("dist", "darn.cjs").match(/ai-sdk\/(azure|amazon-bedrock|google-vertex)\//g)).toBeNull();
    expect(read("dist", "models-providers-azure.lazy.cjs").includes("ai-sdk/azure/")).toBe(true);
  });
});
