import { describe, expect, it } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { reproduce } from "../../src/reproduce/index.ts";
import { darnIn } from "../support/darn.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { failureOf } from "../support/failure.ts";
import { type Files, plainFolder, tempFolder, writeFiles } from "../support/project.ts";
import { giveUp, patch, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap", "pytest");

async function failure(files: Files, line: string) {
  const hostEnvironment = { ...cleanEnvironment(), SHOP_URL: "somewhere" };
  return failureOf(await openWorkspace(plainFolder(files), { hostEnvironment }), shellCommand(line));
}

describe("a failure that is not the project's names what would open the way", () => {
  it.each<[string, Files, string, RegExp]>([
    [
      "a closed network",
      { "a.py": "import socket\nsocket.create_connection(('127.0.0.1', 1))\n" },
      "python3 a.py",
      /--allow-network/,
    ],
    [
      "a variable that would have spared the network",
      {
        "settings.py": "import os\nLOCAL = os.environ.get('SHOP_URL') or os.getenv('NOT_SET_ANYWHERE')\n",
        "a.py": "import socket, settings\nsettings.LOCAL or socket.create_connection(('127.0.0.1', 1))\n",
      },
      "python3 a.py",
      /--allow-network.*`--allow-env SHOP_URL`/,
    ],
    [
      "a variable of the shell",
      { "a.py": "import os\nos.environ['SHOP_URL']\n" },
      "python3 a.py",
      /--allow-env SHOP_URL/,
    ],
    [
      "a variable of .env",
      { ".env": "DB_URL=x\n", "a.js": "if (!process.env.DB_URL) throw new Error('DB_URL is not set');\n" },
      "node a.js",
      /--allow-env DB_URL/,
    ],
    ["a secret file", { ".env": "A=b\n", "a.py": "open('.env')\n" }, "python3 a.py", /--allow-path \.env/],
    [
      "a declared package",
      { "requirements.txt": "left_pad_x==1\n", "a.py": "import left_pad_x\n" },
      "python3 a.py",
      /pip install -r requirements.txt/,
    ],
    [
      "a declared npm package",
      { "package.json": '{"dependencies": {"left-pad": "1"}}', "a.js": "require('left-pad');\n" },
      "node a.js",
      /`npm install`/,
    ],
    ["a missing program", {}, "no-such-runner --all", /no-such-runner was not found/],
  ])("%s", async (_, files, line, advice) => {
    await expect(failure(files, line)).rejects.toThrow(advice);
  });

  it("a path outside the project", async () => {
    const outside = tempFolder();
    writeFiles(outside, { "data.txt": "1\n" });
    await expect(failure({}, `cat ${outside}/data.txt`)).rejects.toThrow(`--allow-path ${outside}/data.txt`);
  });

  it("but a variable that the user lacks too, or a misspelt import or command, is a bug", async () => {
    const files = { "a.py": "import os\nos.environ['SHOP_ULR']\n", "b.py": "import maht\n", "c.sh": "ecko hi\n" };
    for (const line of ["python3 a.py", "python3 b.py", "bash c.sh"])
      expect((await failure(files, line)).evidence).toBe("no-crash");
  });

  it("and tests that only the sandbox fails are set aside from a real bug", async () => {
    const tests = "import os\ndef test_shop():\n    os.environ['SHOP_URL']\ndef test_sum():\n    assert 1 + 1 == 3\n";
    expect((await failure({ "test_a.py": tests }, "python3 -m pytest")).blockedTests).toEqual([
      expect.stringContaining("test_shop"),
    ]);
  });
});

it.each<[string, Files, string, string | null, string]>([
  ["a crashing script", { "app.js": "null.a;\n", "lib.js": "" }, "node app.js", "app.js", "no-crash"],
  [
    "a script with its own assertions",
    { "app.js": "require('assert').equal(1, 2);\nassert;\n" },
    "node app.js",
    "app.js",
    "user-test",
  ],
  [
    "a test run as a script",
    { "app.test.js": "assert(null.a);\n", "lib.js": "" },
    "node app.test.js",
    null,
    "user-test",
  ],
  ["a test that asserts nothing", { "app.test.js": "null.a;\n", "lib.js": "" }, "node app.test.js", null, "no-crash"],
  [
    "a script whose assertions lie behind its crash",
    { "app.py": "def f(n):\n    assert n >= 0\n    return 1 / n\nassert f(1) == 1\nf(0)\n" },
    "python3 app.py",
    "app.py",
    "no-crash",
  ],
  [
    "a crash inside an assertion",
    { "app.py": "def f(n):\n    return 1 / n\nassert f(0) == 0\n" },
    "python3 app.py",
    "app.py",
    "user-test",
  ],
  [
    "a function's own precondition",
    { "app.py": "def f(n):\n    assert n > 0\nf(0)\n" },
    "python3 app.py",
    "app.py",
    "no-crash",
  ],
  [
    "a precondition in a module",
    { "app.py": "def f(n):\n    assert n > 0\nf(0)\n", "lib.py": "" },
    "python3 -m app",
    null,
    "no-crash",
  ],
  [
    "a precondition under a test that asserts nothing",
    { "app.py": "def f(n):\n    assert n > 0\n", "test_a.py": "from app import f\ndef test_a():\n    f(0)\n" },
    "python3 -m pytest",
    null,
    "no-crash",
  ],
  [
    "a test that takes any result",
    { "test_a.py": "def test_a():\n    assert 1 / 0 is not None\n" },
    "python3 -m pytest",
    null,
    "no-crash",
  ],
  ["output that is compared", { "app.py": "1 / 0\n" }, "python3 app.py | grep -x 3", "app.py", "user-test"],
  ["input that is filtered", { "app.py": "1 / 0\n" }, "grep 0 app.py | python3 app.py", "app.py", "no-crash"],
  ["a compiler", { "app.py": "if\n", "lib.py": "" }, "python3 -m py_compile app.py", null, "no-crash"],
  ["a failure that says nothing", { "app.py": "" }, "false", null, "no-crash"],
  [
    "a test that asserts through a helper",
    { "test_a.py": "def holds(n):\n    assert n\ndef test_a():\n    holds(1 / 0)\n" },
    "python3 -m pytest",
    null,
    "user-test",
  ],
  [
    "a test whose helper lies in another file",
    {
      "test/help.js": 'exports.holds = (value) => require("assert").ok(value);\n',
      "a.test.js": 'const { holds } = require("./test/help");\nrequire("node:test")("a", () => holds(null.a));\n',
    },
    "node --test a.test.js",
    null,
    "user-test",
  ],
  [
    "a test that only forbids an error",
    {
      "a.test.js":
        'const assert = require("assert");\nrequire("node:test")("a", () => assert.doesNotThrow(() => null.a));\n',
    },
    "node --test",
    null,
    "no-crash",
  ],
  [
    "a check that only runs the program",
    { "check.sh": "python3 app.py\n", "app.py": "1 / 0\n" },
    "sh check.sh",
    null,
    "no-crash",
  ],
  [
    "a crash in a fixture that asserts nothing",
    { "fixtures/load.py": "1 / 0\n", "lib.py": "" },
    "python3 -m fixtures.load",
    null,
    "no-crash",
  ],
  ["a script named as a check", { "check.sh": "[ $((1 + 1)) = 3 ]\n" }, "sh check.sh", null, "user-test"],
  [
    "a program that only sounds like one",
    { "check-mail.js": "function f() { null.a; }\nf();\n", "lib.js": "" },
    "node check-mail.js",
    "check-mail.js",
    "no-crash",
  ],
])("knows what %s can prove", async (_, files, line, script, evidence) => {
  expect(await failure(files, line)).toMatchObject({ check: { script }, evidence });
});

it("repairs a hang like any other failure, and names the limit's flag", { tags: "slow" }, async () => {
  const root = plainFolder({ "count.sh": 'i=0\nwhile [ "$i" -lt 3 ]; do :; done\necho "$i"\n' });
  const script = [[patch("count.sh", "do :;", "do i=$((i + 1));"), submit()]];
  const { result, stderr } = await darnIn(root).fixWith(script, ["--command-timeout", "2", "count.sh"]);
  expect([result.verdict, stderr]).toEqual(["unproven", expect.stringMatching(/endless loop[\s\S]*--command-timeout/)]);
});

it.each([
  ["fails first", "-eq"],
  ["passes first", "-ne"],
])("calls a check flaky that %s and then does not", async (_, comparison) => {
  const counter = `${tempFolder()}/runs`;
  const root = plainFolder({ "check.sh": `echo >> ${counter}\n! [ "$(wc -l < ${counter})" ${comparison} 1 ]\n` });
  const { status, result } = await darnIn(root).fixWith([giveUp()], ["--sandbox", "none", "--", "sh", "check.sh"]);
  expect([status, result.verdict]).toEqual([1, "flaky"]);
});

it("calls a check flaky that passes only with a useless patch and on a later repeat", async () => {
  const counter = `${tempFolder()}/runs`;
  const root = plainFolder({
    "check.sh": `echo >> ${counter}\n[ "$(wc -l < ${counter})" -gt 2 ] || [ -e notes.txt ]\n`,
  });
  const input = "--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+Nothing.\n";
  const args = ["verify", "--patch", "-", "--sandbox", "none", "--", "sh", "check.sh"];
  const { result } = await darnIn(root).json(args, { input });
  expect(result).toMatchObject({ verdict: "flaky", reason: expect.stringContaining("both passed and failed") });
});

it("names the command that would install an undeclared package, and runs none", { tags: "slow" }, async () => {
  const { result } = await darnIn(plainFolder({ "a.js": "require('left-pad');\n" })).fixWith([giveUp()], ["a.js"]);
  expect(result).toMatchObject({ verdict: "not-fixed", reason: expect.stringContaining("`npm install left-pad`") });
});

describe("what Go compiles into an empty cache", () => {
  async function cacheAfter(author: "user" | "model", status: number) {
    const hostEnvironment = { ...cleanEnvironment(), HOME: tempFolder() };
    const workspace = await openWorkspace(plainFolder({ "go.mod": "" }), { hostEnvironment });
    const command = shellCommand(`mkdir "$GOCACHE" && echo compiled > "$GOCACHE/fmt"; exit ${status}`);
    await reproduce(workspace, { command, author, files: [] }, null);
    const spoil = shellCommand('cat "$GOCACHE/fmt" 2>/dev/null && echo spoilt > "$GOCACHE/fmt"');
    const look = async () => (await workspace.newCopy().run(spoil, { timeoutSeconds: 60 })).output;
    return [await look(), await look()];
  }

  it("is lent to later commands, which cannot change it", async () => {
    expect(await cacheAfter("user", 1)).toEqual(["compiled\n", "compiled\n"]);
  });

  it("is not kept from a model's check, or from a pass", async () => {
    expect([...(await cacheAfter("model", 1)), ...(await cacheAfter("user", 0))]).toEqual(["", "", "", ""]);
  });
});
