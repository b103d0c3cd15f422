import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../../src/sandbox/limits.ts";
import { contentsOf } from "../../deliver/support.ts";
import { git, plainFolder, repository, tempFolder, writeFiles } from "../../support/project.ts";
import { needs } from "../../support/tools.ts";
import { buildDriver, NOBODY } from "../machine.ts";
import type { Subject } from "./subject.ts";

/** What a real sandbox keeps from a command. */
export function confinementSuite(subject: Subject) {
  describe("confinement", () => {
    test("a server on this machine is out of reach until settings open the network", async () => {
      const server = createServer((socket) => socket.end("hello\n")).listen(0, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      const call = `cat < /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}`;
      const root = plainFolder({});
      expect(await (await subject.open(root)).says(call)).toContain("Connection refused");
      expect(await (await subject.open(root, { exceptions: { network: true } })).says(call)).toBe("hello\n");
    });

    test("an opened port is reached, and no other", { tags: "slow" }, async () => {
      const echo = () =>
        createServer({ allowHalfOpen: true }, (socket) => void socket.pipe(socket)).listen(0, "127.0.0.1");
      const servers = [echo(), echo(), echo()];
      await Promise.all(servers.map((server) => once(server, "listening")));
      const [opened = 0, other, silent = 0] = servers.map((server) => (server.address() as AddressInfo).port);
      servers.pop()?.close();
      onTestFinished(() => void servers.map((server) => server.close()));
      const { says, sh } = await subject.open(plainFolder({}), { exceptions: { ports: [opened, silent] } });
      const send = `let n = 0; net.connect(${opened}, "localhost").end(Buffer.alloc(5e6))
        .on("data", (data) => n += data.length).on("end", () => console.log(n))`;
      expect(await says(`node -e '${send}'`)).toBe("5000000\n");
      expect(await says(`cat < /dev/tcp/127.0.0.1/${other}`)).toContain("Connection refused");
      expect(await says(`cat < /dev/tcp/127.0.0.1/${silent}`)).toContain(`accepts connections on port ${silent}`);
      expect((await sh("sleep 9", { timeoutSeconds: 0.2 })).ending).toEqual({ kind: "timed-out", seconds: 0.2 });
    });

    test("installers are told not to wait for a network that is not there", async () => {
      const { sh } = await subject.open(plainFolder({}));
      const retries = async (network: boolean) => (await sh("echo $npm_config_fetch_retries", { network })).output;
      expect([await retries(false), await retries(true)]).toEqual(["0\n", "\n"]);
    });

    test("no secret file can be read, wherever in the project it lies", async () => {
      const root = repository({ ".gitignore": "build/\n.env.prod\n", "app/.env": "marker", ".env.example": "shown\n" });
      const home = plainFolder({ ".ssh/id_rsa": "marker", notes: "marker" });
      const secrets = [".env", ".env.prod", ".npmrc", "app/tls.key", "build/a/b/c/d/.env", "local.conf", "build/real"];
      writeFiles(root, { ...Object.fromEntries(secrets.map((path) => [path, "marker"])), "build/out": "built\n" });
      const links = {
        relative: ".env",
        absolute: join(root, ".env"),
        ".env.local": "local.conf",
        ".env.ci": "build/real",
      };
      for (const [path, target] of Object.entries({ ...links, away: join(home, "notes") })) {
        symlinkSync(target, join(root, path));
      }
      const { says } = await subject.open(root, { env: { HOME: home } });
      const paths = [...secrets, ...Object.keys(links), "away", "app/.env", "~/.ssh/id_rsa", "~/notes"];
      expect(await says(`cat ${paths.join(" ")} .env.example build/out 2>/dev/null`)).toBe("shown\nbuilt\n");
    });

    test("settings can open a secret file, and a folder for reading", async () => {
      const root = plainFolder({ ".env": "opened\n" });
      const data = plainFolder({ table: "data\n" });
      const { says } = await subject.open(root, { exceptions: { paths: [join(root, ".env"), data] } });
      expect(await says(`cat .env ${data}/table; touch ${data}/new`)).toMatch(/^opened\ndata\n.*Read-only/);
    });

    test("the copy stands at the project's path, and writes reach nothing else", async () => {
      const root = join(tempFolder(), '项目 "one", two');
      writeFiles(root, { ".gitignore": "node_modules/\n", "sub/a": "1", "node_modules/m/index.js": "1" });
      git(root, "init");
      const home = plainFolder({});
      const before = [contentsOf(dirname(root)), contentsOf(home)];
      const { says, copy } = await subject.open(join(root, "sub"), { env: { HOME: home } });
      const writes = "a ../node_modules/m/index.js ../.git/config ~/cache /tmp/scratch";
      const output = await says(`pwd; for file in ${writes}; do echo 2 > $file; done; touch ../../beside 2>/dev/null`);
      expect(output).toBe(`${root}/sub\n`);
      expect(await says("for folder in / /usr /etc; do test -w $folder && echo $folder; done")).toBe("");
      expect([contentsOf(dirname(root)), contentsOf(home)]).toEqual(before);
      expect((await copy.changes()).map(({ path }) => path)).toEqual(["sub/a"]);
    });

    test("where the user has no build cache for Go, one lasts from command to command until a reset", async () => {
      const { says, copy } = await subject.open(plainFolder({ "go.mod": "" }), { env: { HOME: plainFolder({}) } });
      await says('mkdir "$GOCACHE" && echo compiled > "$GOCACHE/fmt"');
      expect(await says('cat "$GOCACHE/fmt"')).toBe("compiled\n");
      copy.reset();
      expect(await says('test -e "$GOCACHE" || echo gone')).toBe("gone\n");
    });

    test("a link left where a mount point was is not followed", async () => {
      const outside = tempFolder();
      const { says } = await subject.open(plainFolder({ "app/.venv/pyvenv.cfg": "kept\n" }));
      await says(`mv app moved; ln -s ${outside} app`);
      expect(await says("cat app/.venv/pyvenv.cfg")).toBe("kept\n");
      expect(readdirSync(outside)).toEqual([]);
    });

    test("a command finds nothing of the one before in its home, in shared memory or on a port", async () => {
      const home = plainFolder({ "project/a": "kept\n" });
      const { says } = await subject.open(join(home, "project"), { env: { HOME: home } });
      const server = `net.createServer((s) => s.end()).listen(4567, "127.0.0.1", function () {
        net.connect(4567, "127.0.0.1").on("close", () => this.close()).resume();
      })`;
      const leavings = [
        "mkdir ~/d; touch ~/d/e /dev/shm/f",
        "mkdir ~/d; touch ~/d/e; chmod 0 ~/d",
        `node -e '${server}'`,
      ];
      await says("mkdir empty");
      for (const line of leavings) {
        expect(await says(line)).toBe("");
        expect(await says("ls -A ~; ls -A /dev/shm; tail -n +2 /proc/net/tcp; cat a; ls -d e*")).toBe(
          "project\nkept\nempty\n",
        );
      }
    });

    test("a command has no capabilities, and cannot read the system's secrets", async () => {
      const { says } = await subject.open(plainFolder({}));
      expect(await says("grep CapEff /proc/self/status; test -s /etc/shadow -a -r /etc/shadow && echo seen")).toMatch(
        /^CapEff:\s0+\n$/,
      );
    });
  });

  describe("for an ordinary user with a read-only home", () => {
    needs("root");

    test("commands run, the limits hold, and all that they made can be removed", async () => {
      const root = repository({ a: "one\n", closed: "x" });
      const [home, runs] = [tempFolder(), tempFolder()];
      writeFiles(root, { ".venv/pyvenv.cfg": "" });
      execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, dirname(root), home, runs]);
      chmodSync(home, 0o500);
      chmodSync(join(root, "closed"), 0);
      const lines = [
        "id -u; touch ~/cache; mkdir -p d/e /tmp/f/g; echo 2 > a; chmod 0 d/e d /tmp/f .",
        "cat a; ls; git log --format=%s",
        `for i in $(seq ${LIMITS.processes + 20}); do sleep 90 & done; wait`,
      ];
      const args = [await buildDriver(), subject.choice, subject.image, root, join(runs, "w"), ...lines];
      const env = { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: home, DOCKER_HOST: process.env.DOCKER_HOST };
      const said = execFileSync(process.execPath, args, { env, uid: NOBODY, gid: NOBODY, cwd: "/", encoding: "utf8" });
      expect(JSON.parse(said)).toMatchObject([
        { output: `${NOBODY}\n` },
        { output: "one\na\nStart\n" },
        { ending: { kind: "over-limit" } },
      ]);
      expect(readdirSync(runs)).toEqual([]);
    });
  });
}
