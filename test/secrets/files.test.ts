import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MASK } from "../../src/core/secrets/index.ts";
import { textOf } from "../../src/workspace/find-secrets.ts";
import { holdsSecrets } from "../../src/workspace/secret-files.ts";
import { darnIn } from "../support/darn.ts";
import { modelServer } from "../support/model-server.ts";
import { git, read, repository, writeFiles } from "../support/project.ts";
import { call, giveUp, patch, SLUG, SWITCH, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { secretMaker } from "./planted.ts";

const holds = (path: string) => holdsSecrets(path, () => 'PASSWORD = "x"\n');

it("knows secret files by the names that people give them", () => {
  const secret = `.env~ .env-prod .env_local .env.local.bak prod.env .envrc .dev.vars .envs/.production/.django
    secrets.properties config/secrets.prod.yml aws-credentials.json credentials.csv client_secret_1.json api_keys.txt
    conf/secrets.py id_rsa_work server.KEY server.key.bak prod.tfvars.json terraform.tfstate.backup .vault-token
    secrets/db_password .docker/config.json .htpasswd kubeconfig gcp-key.json github-token.txt credentials(1).json
    .psql_history deploy_rsa admin.kubeconfig cypress.env.json .vscode/sftp.json secrets/prod.bash
    secrets/setup.cfg secrets/build.gradle`.split(/\s+/);
  const ordinary = `.env.example .env-sample secrets.example.yml env.py environment.yml id_rsa.pub tokens.json keys.ts
    password_reset.txt docs/secrets.md credentials/store.py secrets/rotate.sh test_secrets.py .github/secret-scan.yml
    locales/en/passwords.json chart/templates/secret.yaml credentials/Form.vue secrets/package.json public-key.txt bin/token`.split(
    /\s+/,
  );
  expect([secret.filter((path) => !holds(path)), ordinary.filter(holds)]).toEqual([[], []]);
  expect(holdsSecrets("config/db_password", () => "swordfish\n")).toBe(true);
  expect(holdsSecrets("credentials.py", () => 'def load():\n    return "x"\n')).toBe(false);
});

it("takes a deleted file for a secret by its name, but not a built program", () => {
  const root = repository({ "auth-token": "\0ELF" });
  const names = ["auth-token", "db_password"];
  expect(names.filter((path) => holdsSecrets(path, (file) => textOf(root, file)))).toEqual(["db_password"]);
});

describe("a run", () => {
  needs("bwrap");

  it("gives a committed key to the tests, and to no other command of the model", { tags: "slow" }, async () => {
    const root = repository({
      ...SWITCH.files,
      "fixtures/signing.key": "quiet words\n",
      "secrets.json": '{ "pin": "more words", "n": 4711 }\n',
      "check.sh": "test $(wc -c < fixtures/signing.key) = 12 && echo key fits && grep -qx on state.txt\n",
    });
    const looks = [
      shell("cat fixtures/* secrets.json | tr a-z A-Z; git log -p | tr a-z A-Z"),
      call("read_file", { path: "fixtures/signing.key" }),
      call("search_code", { query: "wor.s" }),
      shell("sh check.sh 2>&1 | tail -5"),
      shell("sh check.sh; cat fixtures/*"),
    ];
    const { result, server } = await darnIn(root).fixWith([looks, [SWITCH.fix, submit()]], ["--apply", ...SWITCH.args]);

    expect(server.requests[1]?.raw).not.toMatch(/(quiet|more) words/i);
    expect(server.requests[1]?.results[0]).toContain('{ "PIN": "[SECRET WITHHELD]", "N": 0 }');
    expect(server.requests[1]?.results[3]).toContain("key fits");
    expect(result.verdict).toBe("verified");
    expect(git(root, "status", "--short").trim()).toBe("M state.txt");
  });

  it("judges a person's change to a committed secret file, and shows it to nobody", async () => {
    const root = repository({ "secrets.yml": "a: quiet words\n", "check.sh": "grep -q b: secrets.yml\n" });
    writeFiles(root, { "secrets.yml": "a: quiet words\nb: more words\n" });
    const server = await modelServer([]);
    const review = ["--review", "--model", "compatible/x", "--base-url", server.baseUrl];
    const { result } = await darnIn(root).json(["verify", ...review, ...SWITCH.args]);

    expect(result.verdict).toBe("verified");
    expect(server.reviews[0]?.raw).toContain("b/secrets.yml");
    expect(server.reviews[0]?.raw + JSON.stringify(result)).not.toMatch(/(quiet|more) words/);
    expect(read("/", result.patchFile as string)).toContain("+b: more words");
  });

  it("keeps the code of a folder named for secrets, new or built, but not its data", async () => {
    const code = "exports.load = function () {};\n";
    const root = repository({ ...SWITCH.files, ".gitignore": "addons/\n" });
    const data = { "credentials/prod": "quiet words\n", "addons/secrets/prod": "quiet words\n" };
    writeFiles(root, { "credentials/load.js": code, "addons/secrets/load.js": code, ...data });
    const looks = Object.keys(data).flatMap((path) => [shell(`cat ${path}`), call("read_file", { path })]);
    const listing = shell("grep -l exports */*.js */*/*.js");
    const { server } = await darnIn(root).fixWith([[listing, ...looks], [giveUp()]], SWITCH.args);

    expect(server.requests[1]?.results[0]).toContain("credentials/load.js\naddons/secrets/load.js");
    expect(server.requests[1]?.raw).not.toContain("quiet words");
  });

  it("masks a line from the middle of a private key, whatever file holds it", async () => {
    const { mixed } = secretMaker(4);
    const lines = [mixed(64), mixed(64), mixed(64)];
    const key = ["-----BEGIN PRIVATE KEY-----", ...lines, "-----END PRIVATE KEY-----\n"].join("\n");
    const root = repository({ ...SWITCH.files, "ops/jump-host": key });
    const { server } = await darnIn(root).fixWith([[shell("sed -n 3p ops/*")], [giveUp()]], SWITCH.args);

    expect(server.requests[1]?.results[0]).toContain(MASK);
    expect(server.requests[1]?.raw).not.toContain(lines[1]);
  });

  it("takes for --deny-path a path as the shell completes it", async () => {
    const hidden = ["a [1]/x.txt", "app/b/x.txt", "c/x.txt"];
    const root = repository({
      ...Object.fromEntries(hidden.map((path) => [path, "Private\n"])),
      "app/check.sh": "cat ../*/x.txt */x.txt; echo looked; exit 1\n",
    });
    const denials = [join(root, "a [1]"), "./b", "../c/"].flatMap((path) => ["--deny-path", path]);
    const { server } = await darnIn(join(root, "app")).fixWith([[giveUp()]], [...denials, ...SWITCH.args]);

    expect(server.requests[0]?.raw).toContain("looked");
    expect(server.requests[0]?.raw).not.toContain("Private");
  });

  it("keeps what deny-path names from copies, tools and history, whichever settings name it", {
    tags: "slow",
  }, async () => {
    const root = repository({
      ...SWITCH.files,
      ".gitignore": "build/\n",
      "darn.toml": 'deny-path = ["customers", "*.sql", "!*.dump"]\n',
      "customers/lovelace.py": "name = 'Private One'\n",
      "old.sql": "Private Two\n",
      "a.dump": "Private Three\n",
    });
    git(root, "rm", "old.sql");
    git(root, "commit", "-m", "Drop the export");
    writeFiles(root, { "build/deep/new.sql": "Private Four\n", "build/kept.txt": "Public\n" });
    const looks = [
      shell("grep -r P . --exclude-dir=.git; ls -R; git log -p; git status; git ls-files"),
      call("read_file", { path: "build/deep/new.sql" }),
      call("read_file", { path: "customers/lovelace.py" }),
    ];
    const args = ["--deny-path", "*.dump", ...SWITCH.args];
    const { result, server } = await darnIn(root).fixWith([looks, [SWITCH.fix, submit()]], args);

    expect(result.verdict).toBe("verified");
    expect(server.requests[1]?.results[0]).toContain("Public");
    expect(server.requests[1]?.results[0]).not.toContain("lovelace");
    expect(server.requests[1]?.raw.match(/.{40}Private \w+/g)).toBeNull();
    const opened = await darnIn(root).run(["locate", "--allow-path", "build", ...SWITCH.args]);
    expect(opened.stderr).toContain("would show build/deep/new.sql");
  });

  it("does not call a patch verified while deny-path hides tests", { tags: "slow" }, async () => {
    const root = repository({ ...SLUG.files, "darn.toml": 'deny-path = ["more"]\n', "more/a.test.js": "" });
    writeFiles(root, { "slug.js": SLUG.files["slug.js"].replace("()", '().replace(/\\s+/g, "-")') });
    const { result } = await darnIn(root).json(["verify", ...SLUG.args]);
    expect([result.verdict, result.reason]).toEqual(["unproven", expect.stringContaining("the tests in more")]);
  });

  it("undoes a command that writes a mask into a file", async () => {
    const settings = 'password = "swordfish"\nport = 1\n';
    const root = repository({ ...SWITCH.files, "app.conf": settings });
    const edits = [patch("app.conf", "port = 1", "port = 2"), shell(`echo 'password = "${MASK}"' > app.conf`)];
    const { server } = await darnIn(root).fixWith([edits, [SWITCH.fix, submit()]], ["--apply", ...SWITCH.args]);

    expect(server.requests[1]?.results[1]).toContain("The change to app.conf was undone");
    expect(read(root, "app.conf")).toBe(settings.replace("1", "2"));
  });

  it("sends of a small project only what the failure leads to", { tags: "slow" }, async () => {
    const root = repository({
      ...SLUG.files,
      "slug.js": `import "./text/index.js";\n${SLUG.files["slug.js"]}`,
      "text/index.js": "// imported in turn\n",
      "payroll.js": "// nothing to do with it\n",
    });
    const { server } = await darnIn(root).fixWith([[giveUp()]], ["--search-time", "0.1", ...SLUG.args]);

    expect(server.requests[0]?.raw).toMatch(/toLowerCase.*imported in turn/s);
    expect(server.requests[0]?.raw).not.toContain("nothing to do with it");
  });
});
