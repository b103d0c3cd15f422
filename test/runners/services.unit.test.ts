import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hanging } from "../../src/cli/wrap.ts";
import { explanation } from "../../src/core/markdown.ts";
import { parseSettings } from "../../src/run/settings/load.ts";
import { complaintIn } from "../../src/runners/services/complaint.ts";
import { declaredServices } from "../../src/runners/services/declared.ts";
import { linesFor, serviceFor } from "../../src/runners/services/proposal.ts";
import { SIGNS } from "../../src/runners/services/signs.ts";
import { skipReasons } from "../../src/runners/services/skip-reasons.ts";

const declaredIn = (files: Record<string, string>) =>
  declaredServices({ files: new Set(Object.keys(files)), text: (path) => files[path] ?? null });

/** Through the printed lines and back, as a user would paste them. */
async function proposedFor(files: Record<string, string>) {
  const services = (await declaredIn(files)).map((each) => serviceFor(each));
  return services.flatMap((service) => parseSettings(linesFor([service]), "darn.toml").service ?? []);
}

describe("the lines for a project's own services", () => {
  test("come from the job of a workflow that has them, without its passwords or other addresses", async () => {
    const workflow = `
env: { TOKEN: abc }
jobs:
  deploy:
    env: { DATABASE_URL: "postgres://live@localhost/live" }
  test:
    services:
      db:
        image: postgis/postgis:16-3.4
        env: { POSTGRES_USER: shop, POSTGRES_PASSWORD: hunter2, POSTGRES_DB: shop_test }
        ports: ["5433:5432"]
      cache: { image: "redis:7" }
    steps:
      - run: npx prisma migrate deploy
      - run: npm test
        env:
          DATABASE_URL: postgresql+asyncpg://shop:\${{ secrets.DB }}@127.0.0.1:5433/other
          REPLICA_URL: postgres://shop:hunter2@db.example.com/shop
          BROKER: redis://cache:\${{ job.services.cache.ports[6379] }}/1`;
    expect(await proposedFor({ ".github/workflows/ci.yml": workflow })).toEqual([
      {
        ...{ kind: "postgres", port: 5433, user: "shop", database: ["shop_test", "other"] },
        prepare: "npx prisma migrate deploy",
        env: { DATABASE_URL: "postgresql+asyncpg://shop@localhost:5433/other" },
      },
      { kind: "redis", port: 6379, env: { BROKER: "redis://localhost:6379/1" } },
    ]);
  });

  test("come from a compose file, with its defaults and anchors", async () => {
    const compose = `
x-env: &env { DB_HOST: db, DB_PORT: 5432, DB_USER: app, DB_NAME: app_dev, DB_PASSWORD: hunter2, SECRET_KEY: k, DEBUG: 1 }
services:
  web: { build: ., environment: { <<: *env }, ports: !reset [] }
  db:
    image: docker.io/library/postgres:\${PG:-16}
    environment: ["POSTGRES_USER=\${USER:-app}", POSTGRES_DB]
  queue: { image: valkey/valkey, command: [valkey-server, --requirepass, sesame], ports: [{ target: 6379, published: 6380 }] }
  admin: { image: dpage/pgadmin4 }`;
    const env = { DB_HOST: "localhost", DB_PORT: "5432", DB_USER: "app", DB_NAME: "app_dev", DB_PASSWORD: "any" };
    expect(await proposedFor({ "compose.yaml": compose, "examples/compose.yaml": compose })).toEqual([
      { kind: "postgres", port: 5432, user: "app", database: ["app_dev", "app"], env },
      { kind: "redis", port: 6380, password: "sesame" },
    ]);
  });

  test("come from GitLab's and CircleCI's files", async () => {
    const files = {
      ".gitlab-ci.yml": "variables: { POSTGRES_DB: lab }\ntest:\n  services: [postgres:15]",
      ".circleci/config.yml": "jobs:\n  t:\n    docker:\n    - image: cimg/node\n    - image: cimg/redis:7.0",
    };
    expect(await proposedFor(files)).toEqual([
      { kind: "postgres", port: 5432, database: "lab", env: { POSTGRES_DB: "lab" } },
      { kind: "redis", port: 6379 },
    ]);
  });

  test("are valid settings, whatever the file holds", async () => {
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("postgres://a:b@db/c", "db", "5432:5432"));
    const environment = fc.dictionary(
      fc.constantFrom("POSTGRES_USER", "POSTGRES_DB", "DB_URL", "DB_NAME", "a b"),
      value,
    );
    const container = fc.record({
      image: fc.constantFrom("postgres", "redis", 1),
      environment,
      ports: fc.array(value),
    });
    const services = fc.oneof(value, fc.dictionary(fc.constantFrom("db", "web"), fc.oneof(container, value)));
    await fc.assert(
      fc.asyncProperty(services, async (services) => {
        await proposedFor({ "compose.yml": JSON.stringify({ services }) });
      }),
      { seed: 1, numRuns: 200 },
    );
    expect(await declaredIn({ "compose.yml": "services: [postgres" })).toEqual([]);
  });
});

test.each([
  [
    'connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused',
    { kind: "postgres", port: 5432 },
  ],
  [
    'connection to server on socket "/var/run/postgresql/.s.PGSQL.5433" failed: No such file',
    { kind: "postgres", port: 5433 },
  ],
  [
    "psycopg.OperationalError: failed to resolve host 'db': [Errno -3] Temporary failure",
    { kind: "postgres", host: "db" },
  ],
  ["ConnectionRefusedError: [Errno 111] Connect call failed ('127.0.0.1', 5432)", { kind: "postgres", port: 5432 }],
  ["Error 111 connecting to localhost:6379. Connection refused.", { kind: "redis", host: undefined }],
  ["Error -3 connecting to cache:6379. Temporary failure in name resolution.", { kind: "redis", host: "cache" }],
  ["Error: connect ECONNREFUSED ::1:3306", { kind: undefined, port: 3306 }],
  ["dial tcp [::1]:5432: connect: connection refused", { kind: "postgres" }],
  ["Can't reach database server at `localhost:5432`", { kind: "postgres", host: undefined }],
  ["AggregateError\n    at node_modules/pg-pool/index.js:45:11", { kind: "postgres", port: undefined }],
  ["Error: Connection terminated unexpectedly\n    at C (node_modules/pg/lib/client.js:132:73)", { kind: "postgres" }],
  ["Error: Connection is closed.\n    at close (node_modules/ioredis/built/Redis.js:1:2)", { kind: "redis" }],
  ['FATAL:  role "shop" does not exist', { lacks: { user: "shop" } }],
])("reads the server in: %s", (text, complaint) => {
  expect(complaintIn(text.split("\n").slice(0, 1), text)).toMatchObject(complaint);
});

test.each([
  'could not translate host name "db.example.com" to address: Name or service not known',
  "Error: connect ECONNREFUSED 10.0.0.7:5432",
  'psycopg.errors.UndefinedTable: relation "users" does not exist',
  "ValueError: bad port 5432",
  "Error: Connection is closed, in src/redis/pool.js",
])("finds no local server in: %s", (line) => {
  expect(complaintIn([line], line)).toBeNull();
});

test.each([
  ['kind = "mysql"', /postgres.*redis/],
  ['start = "serve"', /needs a `port`/],
  ["port = 1", /either `kind` or `start`/],
  ['kind = "redis"\nuser = "a"', /only for postgres/],
  ['kind = "redis"\nenv = { DARN_TEST_EVENTS = "x" }', /DARN_/],
  ['kind = "redis"\n[[service]]\nstart = "serve"\nport = 6379', /one port/],
])("refuses the service %j", (lines, why) => {
  expect(() => parseSettings(`[[service]]\n${lines}`, "darn.toml")).toThrow(why);
});

test("a list that aliases nest a billion times over is not spelt out", async () => {
  const lists = Array.from({ length: 12 }, (_, at) => `x${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);
  const compose = `x0: &a0 [x]\n${lists.join("\n")}\nservices: { cache: { image: redis, command: *a12, ports: *a12 } }`;
  expect(await declaredIn({ "compose.yaml": compose })).toMatchObject([{ kind: "redis", port: 6379 }]);
});

test("the lines can still be pasted from Markdown and from a narrow terminal", () => {
  const env = { DATABASE_URL: "postgresql://shop@localhost:5432/the_shop_under_test" };
  const lines = linesFor([{ kind: "postgres", prepare: "npx prisma migrate deploy --schema db/shop.prisma", env }]);
  const reason = `Add *these*:\n\n${lines}\nOr do not.`;
  expect(explanation(reason)).toBe(`Add \\*these\\*:\n\n\`\`\`toml\n${lines}\n\`\`\`\n\nOr do not.`);
  expect(hanging("", lines, 40)).toBe(lines);
});

describe("a skip is put down to a server", () => {
  const code = `import sys, pytest

URL = os.environ.get("POSTGRES_URL")

@pytest.mark.skipif(sys.platform == "win32", reason="paths")
def test_paths(): pass

@pytest.mark.skipif(not URL, reason="no database")
def test_stored(): pass

@pytest.mark.skip(reason="wrong on Postgres")
def test_broken(): pass

def test_by_fixture(db): pass

it.skip("parses", () => parse("postgres"));`;
  const names = ["test_paths", "test_stored", "test_broken", "test_by_fixture", "parses"];
  const blamed = (...setUp: string[]) =>
    names.filter((name) => SIGNS.postgres.mention.test(skipReasons(code, names, setUp)(name)));

  test("by the test's own condition, not by its neighbour's", () => {
    expect(blamed()).toEqual(["test_stored"]);
  });

  test("by a set-up file only where the test has no skip of its own", () => {
    expect(blamed('def db(): pytest.skip("needs Postgres")')).toEqual(["test_stored", "test_by_fixture"]);
  });
});
