/** @module-tag slow */
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import type { SetupCheck } from "../../src/run/doctor.ts";
import { darnIn } from "../support/darn.ts";
import { plainFolder, repository, writeFiles } from "../support/project.ts";
import { giveUp, shell } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const linesIn = (text: string) => text.slice(text.indexOf("[[service]]"));
const WORKFLOW = `jobs:
  test:
    services:
      postgres: { image: postgres, env: { POSTGRES_USER: shop, POSTGRES_PASSWORD: hunter2-hunter2 } }
    env: { SHOP_DB: "postgres://shop:hunter2-hunter2@localhost:5432/orders" }
`;

describe("with PostgreSQL", () => {
  needs("postgres");

  test("the lines that darn prints are all that it takes to prove a migration", async () => {
    const check = `const { SHOP_DB = "postgres://localhost:5432" } = process.env;
const sql = (text) => require("child_process").execFileSync("psql", ["-Atqc", text, SHOP_DB], { encoding: "utf8" });
require("node:test").test("long names", () => {
  for (const step of require("fs").readdirSync("migrations")) sql(require("fs").readFileSync("migrations/" + step, "utf8"));
  require("assert").equal(sql("insert into users values ('Alexandra') returning name"), "Alexandra\\n");
});`;
    const root = repository({
      ".github/workflows/ci.yml": WORKFLOW,
      "migrations/1.sql": "create table users (name varchar(5) unique);\n",
      "users.test.js": check,
    });
    writeFiles(root, { "migrations/2.sql": "alter table users alter name type text;\n" });
    const darn = darnIn(root);
    const refused = await darn.json<{ error: string }>(["verify", "--", "node", "--test"]);
    expect([refused.status, refused.result.error]).toEqual([2, expect.stringMatching(/want of a PostgreSQL.*ci\.yml/)]);

    const { checks } = (await darn.json<{ checks: SetupCheck[] }>(["doctor"])).result;
    expect(linesIn(checks.find(({ name }) => name === "services")?.detail ?? "").trim()).toBe(
      linesIn(refused.result.error),
    );

    writeFiles(root, { "darn.toml": linesIn(refused.result.error), ".git/info/exclude": "darn.toml\n" });
    const { result, stderr } = await darn.json(["verify", "--", "node", "--test"]);
    expect([result.verdict, result.receipt.sandbox.services]).toEqual(["verified", ["PostgreSQL on port 5432"]]);
    expect(result.receipt.repeat).toContain(`--service '{"kind":"postgres"`);
    expect(stderr).not.toContain("darn trust");
  });
});

test("tests that are skipped for want of a server leave a patch that may affect them unproven", async () => {
  const header = 'const { test } = require("node:test");\nconst { price } = require("./price.js");\n';
  const root = repository({
    ".github/workflows/ci.yml": WORKFLOW,
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "price.js": "exports.price = (a, b) => a - b;\n",
    "price.test.js": `${header}test("sum", (t) => require("assert").equal(price(2, 3), 5));\n`,
    "orders.test.js": `${header}test("stored", { skip: !process.env.SHOP_DB }, () => price(1, 1));\n`,
  });
  const darn = darnIn(root);
  const idle = await darn.json<{ error: string }>(["fix", "--model", "none", "--", "node", "--test", "orders.test.js"]);
  expect([idle.status, idle.result.error]).toEqual([2, expect.stringMatching(/stored skipped.*\[\[service]]/s)]);

  writeFiles(root, { "price.js": "exports.price = (a, b) => a + b;\n" });
  const { result } = await darn.json(["verify", "--", "node", "--test", "price.test.js"]);
  expect([result.verdict, result.reason]).toEqual(["unproven", expect.stringMatching(/stored, skipped.*SHOP_DB/s)]);
});

test("a model's commands meet a service that was started after its edits, and it is told so", async () => {
  const root = plainFolder({
    "server.js": 'require("net").createServer((s) => s.on("error", () => {}).end("old")).listen(8155);',
    "check.sh": "grep new < /dev/tcp/127.0.0.1/8155",
    "darn.toml": '[[service]]\nstart = "node server.js"\nport = 8155\n',
  });
  const script = [shell("sed -i s/old/newer/ server.js"), shell("rev < /dev/tcp/127.0.0.1/8155"), giveUp()];
  const { server } = await darnIn(root).fixWith(script, ["--search-time", "0.1", "--", "bash", "check.sh"]);
  const sent = JSON.stringify(server.requests.at(-1));
  expect(sent).toMatch(/its own new `node server.js` on port 8155/);
  expect(sent).toContain("rewen");
});

test("no trial of the search meets what another left in a service", async () => {
  const root = plainFolder({
    "server.js": `const fs = require("fs");
require("net").createServer((s) => s.on("data", () => (fs.appendFileSync("/tmp/rows", "x"), s.end(fs.readFileSync("/tmp/rows"))))).listen(8155);`,
    "total.js": "exports.total = (rows, extra) => rows.length - extra;\n",
    "total.test.js": `require("node:test").test("total", async () => {
  const [rows] = await require("events").once(require("net").connect(8155).end("add"), "data");
  require("assert").equal(require("./total.js").total(rows, 7), 8);
});`,
  });
  const service = JSON.stringify({ start: "node server.js", port: 8155 });
  const args = ["fix", "--model", "none", "--skip-behaviour", "--service", service, "--", "node", "--test"];
  const { result } = await darnIn(root).json(args);
  expect(result.patch).toContain("+exports.total = (rows, extra) => rows.length + extra;");
});

test("the state of a server on an opened port is warned of, and is not called flakiness", async () => {
  let stored = "";
  const server = createServer((socket) =>
    socket.on("data", (data) => {
      stored += data;
      socket.end(stored);
    }),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const root = repository({
    migrations: "one\n",
    "check.sh": `exec 3<>/dev/tcp/127.0.0.1/${port}; cat migrations >&3; grep two <&3`,
    "darn.toml": `allow-port = [${port}]\n`,
  });
  writeFiles(root, { migrations: "one\ntwo\n" });
  const darn = darnIn(root);
  const args = ["verify", "--", "bash", "check.sh"];
  const untrusted = await darn.json(args);
  expect([untrusted.status, untrusted.stderr, stored]).toEqual([2, expect.stringContaining("Ignoring allow-port"), ""]);

  await darn.run(["trust"]);
  const { result, stderr } = await darn.json(args);
  expect(stderr).toContain("State is shared");
  expect([result.verdict, result.reason]).toEqual(["unproven", expect.stringContaining(`server on port ${port}`)]);
  expect([result.receipt.flakyTests, result.receipt.sandbox.ports]).toEqual([[], [port]]);
  expect(result.receipt.repeat).toContain(`--allow-port ${port}`);
});
