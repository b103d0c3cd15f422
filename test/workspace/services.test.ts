/** @module-tag slow */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { SetupError } from "../../src/core/errors.ts";
import type { Service } from "../../src/core/service.ts";
import { noSandbox } from "../../src/sandbox/none.ts";
import type { CommandOptions } from "../../src/workspace/copy.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

/** Answers each connection that sends a line with how many have done so. */
const COUNTER = `let count = 0;
console.log("counter is up");
require("net").createServer((s) => s.on("data", (line) => (\`\${line}\` === "die\\n" ? process.exit(9) : s.end(\`\${++count}\\n\`))))
  .listen(process.argv[2], "127.0.0.1");`;
const counter = (port: number): Service => ({ start: `node counter.js ${port}`, port });
const ask = (port: number, line = "next") => `(exec 3<>/dev/tcp/127.0.0.1/${port}; echo ${line} >&3; cat <&3)`;

async function open(services: Service[], options: Parameters<typeof openWorkspace>[1] = {}) {
  const workspace = await openWorkspace(plainFolder({ "counter.js": COUNTER }), { services, ...options });
  const copy = workspace.newCopy();
  const sh = (line: string, more: Partial<CommandOptions> = {}) =>
    copy.run(shellCommand(line), { timeoutSeconds: 60, ...more });
  return { copy, sh, says: async (line: string) => (await sh(line)).output };
}

async function ownServer() {
  const server = createServer((socket) => socket.on("error", () => {}).end("the user's\n")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

async function freePort() {
  const { server, port } = await ownServer();
  await once(server.close(), "close");
  return port;
}

describe("a service that a shell line starts", () => {
  test("is ready, new for each command, silent, and not the user's server on that port", async () => {
    const { port } = await ownServer();
    const { says, sh, copy } = await open([counter(port)]);
    const twice = `${ask(port)}; ${ask(port)}`;
    expect([await says(twice), await says(twice)]).toEqual(["1\n2\n", "1\n2\n"]);
    expect(await says(`cat /tmp/service-${port}.log`)).toBe("counter is up\n");
    expect((await sh(ask(port), { services: "none" })).output).toContain("Connection refused");
    expect(readdirSync(copy.exchange)).toEqual([]);
  });

  test("has its host name, variables and preparation, and its start takes none of the command's time", async () => {
    const env = { GREETING: "it's $HOME", HOME: "/elsewhere" };
    const prepare = `sleep 1.5; echo "$GREETING" > prepared; ${ask(8155)}`;
    const { sh } = await open([{ ...counter(8155), host: "store", env, prepare }]);
    const line = `cat prepared; echo "$GREETING"; test $HOME != /elsewhere && ${ask(8155).replace("127.0.0.1", "store")}`;
    expect((await sh(line, { timeoutSeconds: 1 })).output).toBe("it's $HOME\nit's $HOME\n2\n");
  });

  test("its variables reach no program outside the sandbox", async () => {
    const { says } = await open([{ ...counter(8155), env: { MARK: "set" } }]);
    expect(await says("echo $MARK; grep -c MARK= /proc/1/environ")).toBe("set\n0\n");
  });

  test("is a set-up error if it does not start on the baseline, and the command's failure if an edit broke it", async () => {
    const broken = await open([{ start: "echo no such table; exit 3", port: 8155 }]);
    const error = await broken.sh("echo ran").catch((thrown) => thrown);
    expect([error instanceof SetupError, error.message]).toEqual([
      true,
      expect.stringMatching(/port 8155 did not start: it exited with status 3.*\nno such table/),
    ]);

    const { sh } = await open([counter(8155)]);
    await sh("echo 'oops(' > counter.js");
    const { ending, output } = await sh("echo ran");
    expect([ending, output]).toEqual([
      { kind: "exited", status: 1 },
      expect.stringMatching(/^The service.*SyntaxError/s),
    ]);
  });

  test("is said to have died, if it does", async () => {
    const { says } = await open([counter(8155)]);
    expect(await says(`${ask(8155, "die")}; sleep 0.5`)).toMatch(/while the command ran.*exited with status 9/);
  });
});

describe("where commands share this machine's network", () => {
  test("the user's server is never taken for the service", async () => {
    const { port } = await ownServer();
    const unconfined = await open([counter(port)], { sandbox: noSandbox });
    const online = await open([counter(port)]);
    const [refused, failed] = await Promise.all([
      unconfined.sh(ask(port)).catch((error) => error.message),
      online.sh(ask(port), { network: true }),
    ]);
    for (const said of [refused, failed.output]) expect(said).toContain("another server has that port");
  });

  test("commands take turns at the port", async () => {
    const port = await freePort();
    const { says } = await open([counter(port)], { sandbox: noSandbox });
    expect(await Promise.all([says(ask(port)), says(ask(port))])).toEqual(["1\n", "1\n"]);
  });
});

describe("PostgreSQL", () => {
  needs("postgres");
  const create = `psql -Atq "$DATABASE_URL" -c 'create table t (a int)' -c 'select current_user, current_database()'`;

  test("starts empty each time, with the role and databases that were named", async () => {
    const { says } = await open([{ kind: "postgres", user: 'sh"op', database: ["shop test", "other"] }]);
    expect([await says(create), await says(create)]).toEqual(['sh"op|shop test\n', 'sh"op|shop test\n']);
    const others =
      "for host in localhost /var/run/postgresql /tmp; do psql -Atc 'select 1' -h $host other postgres; done";
    expect(await says(others)).toBe("1\n1\n1\n");
    expect(await says("id -un; touch a && test -O a -a -O counter.js && echo owner")).toBe(
      `${execFileSync("id", ["-un"])}owner\n`,
    );
  });

  test("works with no sandbox, and leaves no shared memory", async () => {
    const { says } = await open([{ kind: "postgres", port: await freePort() }], { sandbox: noSandbox });
    const segment = `psql -Atc "select split_part(pg_read_file('postmaster.pid'), E'\\n', 7)"`;
    const [, id] = (await says(segment)).trim().split(/\s+/);
    expect([id, await says(create)]).toEqual([expect.stringMatching(/^\d+$/), "postgres|postgres\n"]);
    expect(execFileSync("ipcs", ["-m"], { encoding: "utf8" })).not.toMatch(new RegExp(`^\\S+ +${id} `, "m"));
  });
});

describe("Redis", () => {
  needs("redis");

  test("starts empty each time, with its password", async () => {
    const { says } = await open([{ kind: "redis" }, { kind: "redis", port: 6380, password: "open sesame" }]);
    const line = `redis-cli -u $REDIS_URL incr n; REDISCLI_AUTH="open sesame" redis-cli -p 6380 incr n`;
    expect([await says(line), await says(line)]).toEqual(["1\n1\n", "1\n1\n"]);
  });
});
