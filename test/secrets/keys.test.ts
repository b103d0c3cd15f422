import { generateKeyPairSync } from "node:crypto";
import { describe, expect, it } from "vitest";
import { MASK, maskOf } from "../../src/core/secrets/index.ts";
import { darnIn } from "../support/darn.ts";
import { git, read, repository, writeFiles } from "../support/project.ts";
import { call, patch, SWITCH, shell, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

const mask = maskOf({});
const filler = (length: number) => "aB3xY7".repeat(100).slice(0, length);
// Made here, so that no scanner takes this file for a leak.
const KEYS = {
  anthropic: `sk-ant-api03-${filler(40)}_-${filler(40)}`,
  openai: `sk-proj-${filler(60)}`,
  github: `ghp_${filler(36)}`,
  installation: `ghs_12345_${filler(40)}.${filler(300)}.${filler(80)}-x`,
  fineGrained: `github_pat_${filler(22)}_${filler(59)}`,
  gitlab: `glpat-${filler(20)}`,
  aws: `AKIA${filler(16).toUpperCase()}`,
  google: `AIza${filler(35)}`,
};
const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const PEM = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
const PEM_LINES = PEM.trim().split("\n").slice(1, -1);

it.each(Object.entries(KEYS))("masks all of a key of the kind %s, and nothing around it", (_, key) => {
  expect(mask(`Use ${key}. "a\\n${key}" ?k=${key}&b`)).toBe(`Use ${MASK}. "a\\n${MASK}" ?k=${MASK}&b`);
});

it.each([
  ["as it is", PEM],
  ["in JSON", JSON.stringify({ key: PEM })],
  ["with line numbers", PEM.replace(/^/gm, "1200|  ")],
  ["without its end", PEM.slice(0, PEM.indexOf("-----END"))],
  ["without its beginning", PEM.slice(PEM.indexOf("\n"))],
])("masks a private key %s, and keeps the count of lines", (_, text) => {
  for (const line of PEM_LINES) expect(mask(text)).not.toContain(line.slice(2, 14));
  expect(mask(text).split("\n")).toHaveLength(text.split("\n").length);
});

it.each([
  'const BEGIN = "-----BEGIN PRIVATE KEY-----";\nconst END = "-----END PRIVATE KEY-----";',
  'key.startsWith("sk-ant-") || key.startsWith("ghp_")',
  "task-admin-permissions-are-checked-first 3f786850e387550fdab836ed7e6dc881de23001b",
])("leaves %j", (text) => expect(mask(text)).toBe(text));

describe("a run", () => {
  needs("bwrap");

  it("keeps keys out of its prompts, its output, its commit and every file of its state", {
    tags: "slow",
  }, async () => {
    const [fromShell, fromFile] = ["shell-secret-0123456", "dotenv-secret-0123456"];
    const secrets = [fromShell, fromFile, KEYS.anthropic, KEYS.installation, KEYS.aws, ...PEM_LINES];
    const leak = [...secrets.slice(0, 5), PEM].join("\n");
    const root = repository({
      ...SWITCH.files,
      ".gitignore": ".env\n",
      "app.log": leak,
      "check.sh": "cat app.log; grep -qx on state.txt\n",
    });
    writeFiles(root, { ".env": `DB_PASSWORD=${fromFile}\n` });
    const darn = darnIn(root);
    const script = [
      [shell("cat app.log"), call("read_file", { path: "app.log" }), submit()],
      [SWITCH.fix, submit()],
    ];
    const { server, result, stdout, stderr } = await darn.fixWith(
      script,
      ["--branch", "--issue", "-", ...SWITCH.args],
      {
        input: `It is off.\n${leak}`,
        env: { SERVICE_TOKEN: fromShell },
      },
    );

    expect(result.verdict).toBe("verified");
    const places = {
      stdout,
      stderr,
      state: darn.state(),
      commits: git(root, "log", "--all"),
      sent: server.requests.map(({ raw }) => raw),
    };
    for (const [place, text] of Object.entries(places)) {
      expect(
        secrets.filter((secret) => String(text).includes(secret)),
        place,
      ).toEqual([]);
    }
  });

  it("edits around and across a key-shaped fixture, and keeps the patch file exact", async () => {
    const text = (key: string, one: number, two: number) => `a = ${one}\ntoken = "${key}"\nb = ${two}\n`;
    const files = { ...SWITCH.files, "one.txt": text(KEYS.github, 1, 1), "two.txt": text(KEYS.aws, 1, 1) };
    const [root, twin] = [repository(files), repository(files)];
    const edits = [
      patch("one.txt", "a = 1", "a = 2"),
      patch("one.txt", `"${MASK}"\nb = 1`, `"${MASK}"\nb = 2`),
      write("two.txt", text(MASK, 3, 3)),
      patch("two.txt", `"${MASK}"`, `"${MASK}${MASK}"`),
    ];
    const { result, server } = await darnIn(root).fixWith([edits, [SWITCH.fix, submit()]], SWITCH.args);

    expect(server.requests[1]?.results[3]).toContain("Nothing was changed");
    expect(result.patch).not.toContain(KEYS.github);
    git(twin, "apply", result.patchFile ?? "");
    expect([read(twin, "one.txt"), read(twin, "two.txt")]).toEqual([text(KEYS.github, 2, 2), text(KEYS.aws, 3, 3)]);
  });
});

it("masks a secret as JSON and a URL spell it", () => {
  const password = 'Sup3r"Pass/word+1';
  const mask = maskOf({ DB_PASSWORD: password });
  expect(mask(`${JSON.stringify(password)} ${encodeURIComponent(password)}`)).toBe(`"${MASK}" ${MASK}`);
});
