/** @module-tag slow */
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { git, read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { call, patch, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { PLACES, secretMaker } from "./planted.ts";

needs("bwrap");

it.each([1, 2])("no planted secret is sent, printed, stored or shown (seed %i)", async (seed) => {
  const maker = secretMaker(seed);
  const planted: string[] = [];
  const plant = (secret = maker.password()) => planted[planted.push(secret) - 1] as string;
  const everyShape = () =>
    [...PLACES.map((place) => place.replace("§", plant())), ...maker.tokens.map((make) => plant(make()))].join("\n");
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  for (const line of pem.trim().split("\n").slice(1, -1)) plant(line);

  const [inSource, inEnvFile, inAddress, passed, inFlag] = [12, 14, 16, 18, 20].map((size) => plant(maker.mixed(size)));
  const app = `PASSWORD = "${inSource}"\n\ndef state():\n    return "off"\n`;
  const root = repository({
    ".gitignore": ".env*\nout/\n",
    "app.py": app,
    "check.py": [
      "import os, sys, app",
      "print(open('notes.txt').read(), open('tls.pem').read(), app.PASSWORD, sys.argv[2], os.environ['LICENCE'])",
      "address = os.environ['DATABASE_URL']",
      "assert app.state() == 'ready for work', address.split(':')[2]",
    ].join("\n"),
    "notes.txt": everyShape(),
    "tls.pem": pem,
    "secrets.yml": `stripe: ${plant()}\n`,
    "credentials.json": `{"pin": "${plant()}"}`,
    "old.txt": everyShape(),
  });
  git(root, "rm", "credentials.json", "old.txt");
  git(root, "commit", "-m", `Rotate password=${plant(maker.mixed(12))}`);
  writeFiles(root, {
    "service/.env.production": `MAPS=${inEnvFile}\n`,
    "conf/secrets.py": `MAIL = "${plant()}"\n`,
    "out/api_keys.txt": plant(),
    "credentials.csv": `ada,${plant()}\n`,
    "run.log": `calling with ${inEnvFile}\n`,
  });

  const darn = darnIn(root);
  const env = { DATABASE_URL: `postgres://app:${inAddress}@db/shop`, LICENCE: passed as string };
  const flags = ["--allow-env", "DATABASE_URL", "--allow-env", "LICENCE"];
  const command = ["--", "python3", "check.py", "--password", inFlag as string];
  const looks = [
    ...["cat notes.txt", "git log -p -- old.txt", "git log -p -- '*.json' '*.yml' '*.pem'", "env"].map(shell),
    shell("grep -r . . --exclude-dir=.git --exclude=notes.txt"),
    ...["notes.txt", "app.py", "secrets.yml", "conf/secrets.py", "out/api_keys.txt"].map((path) =>
      call("read_file", { path }),
    ),
    call("search_code", { query: "pass|token|key" }),
    call("search_code", { query: "where are mails sent" }),
    submit(),
  ];
  const { server, result, stdout, stderr } = await darn.fixWith(
    [looks, [patch("app.py", '"off"', '"ready for work"'), submit()]],
    ["--branch", "--search-time", "0.1", "--issue", "-", ...flags, ...command],
    { env, input: `It is off, with ${inSource} and ${inEnvFile}.\n${everyShape()}` },
  );
  expect(result.verdict).toBe("verified");
  const verified = await darn.json(["verify", "--patch", result.patchFile ?? "", ...flags, ...command], { env });
  expect(verified.result.verdict).toBe("verified");
  const pages = tempFolder();
  for (const { id } of [result, verified.result]) await darn.run(["show", id, "--html", "--out", join(pages, id)]);

  const stored = readdirSync(darn.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "patch.diff")
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1").toLowerCase());
  const places = {
    printed: [stdout, stderr, verified.stdout, verified.stderr, (await darn.run(["runs"])).stdout],
    sent: server.requests.map(({ raw }) => raw),
    stored,
    pages: [result, verified.result].map(({ id }) => read(pages, id)),
    commit: git(root, "log", "-1", `darn/${result.id}`),
  };
  for (const [place, texts] of Object.entries(places)) {
    const text = String(texts).toLowerCase();
    const around = (secret: string) => text.slice(text.indexOf(secret) - 40, text.indexOf(secret) + 40);
    const found = planted.map((secret) => secret.toLowerCase()).filter((secret) => text.includes(secret));
    expect(found.map(around), place).toEqual([]);
  }
  expect(git(root, "show", `darn/${result.id}:app.py`).trim()).toBe(app.replace("off", "ready for work").trim());
});
