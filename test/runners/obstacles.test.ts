import { once } from "node:events";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { commandFromWords, shellCommand } from "../../src/core/command.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { darnIn } from "../support/darn.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { failureOf } from "../support/failure.ts";
import { type Files, plainFolder, repository, writeFiles } from "../support/project.ts";
import { giveUp, SWITCH, shell } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap", "pytest");

const SLOW = { tags: "slow" };

async function failure(root: string, line: string, env: Record<string, string> = {}, paths: string[] = []) {
  const workspace = await openWorkspace(root, {
    hostEnvironment: { ...cleanEnvironment(), ...env },
    exceptions: { ...NO_EXCEPTIONS, paths },
  });
  return failureOf(workspace, commandFromWords([line]));
}

/** A project whose `data` is a link to a folder beside it. */
function linked(files: Files, make = plainFolder) {
  const rates = plainFolder({ "eur.txt": "2\n" });
  const root = make(files);
  symlinkSync(rates, join(root, "data"));
  return { root, rates };
}

/** A folder of programs, and an environment in which its `bin` is on PATH. */
function tools(files: Record<string, string>) {
  const folder = plainFolder(files);
  for (const path of Object.keys(files)) chmodSync(join(folder, path), 0o755);
  return { folder, env: { PATH: `${folder}/bin:${process.env.PATH}` } };
}

describe("a path that exists only outside", () => {
  test("is named though the error has words of its own, and the advice works", async () => {
    const data = plainFolder({ "my rates": "" });
    const script = `test -f "${data}/my rates" || { echo "Keine Datei '${data}/my rates'"; exit 1; }; exit 7`;
    const root = plainFolder({ "a.sh": script });
    await expect(failure(root, "sh a.sh")).rejects.toThrow(`--allow-path '${data}/my rates'`);
    const { runs } = await failure(root, "sh a.sh", {}, [`${data}/my rates`]);
    expect(runs[0].execution.ending).toMatchObject({ status: 7 });
  });

  test("is not blamed for a failure that only mentions it", async () => {
    const data = plainFolder({ table: "" });
    const root = plainFolder({ "a.sh": `echo "${data}/table: No such file or directory, $RANDOM"; exit 1` });
    await expect(failure(root, "bash a.sh")).resolves.toBeDefined();
  });

  test.each([
    ["a warning", 'os.path.exists(PATH) or print("warning: cannot read", PATH)\nsys.exit("total is wrong")'],
    ["a note before a crash", 'os.path.exists(PATH) or print("nothing at", PATH)\n1 / 0'],
  ])("is not blamed for a bug because of %s that names it", async (_, code) => {
    const settings = join(plainFolder({ "shop.ini": "" }), "shop.ini");
    const root = plainFolder({ "a.py": `import os, sys\nPATH = "${settings}"\n${code}\n` });
    await expect(failure(root, "python3 a.py")).resolves.toBeDefined();
  });

  test("is not what the user's own run of the command left in /tmp", async () => {
    const left = plainFolder({ "run-1/out": "" });
    const script = `n=1; while [ -e ${left}/run-$n ]; do n=2; done; mkdir -p ${left}/run-$n; echo "wrong in ${left}/run-$n"`;
    await expect(failure(plainFolder({ "a.sh": `${script}; exit 1` }), "sh a.sh")).resolves.toBeDefined();
  });

  test("is found behind a link of which the failure says nothing", async () => {
    const { root, rates } = linked({ "a.sh": 'set -- data/*.txt; test -e "$1" || { echo none; exit 1; }' });
    await expect(failure(root, "sh a.sh")).rejects.toThrow(
      `to which data links. If the project's code may read it, pass \`--allow-path ${rates}\``,
    );
  });

  test("is never shown to the run that tests for it", async () => {
    const { root } = linked({
      "a.sh": 'test "$(cat data/eur.txt 2>/dev/null)" = 2 && echo seen || { echo no; exit 1; }',
    });
    await expect(failure(root, "sh a.sh")).resolves.toBeDefined();
  });

  test("is found behind a link in an ignored folder", async () => {
    const rates = plainFolder({ eur: "2" });
    const root = repository({ ".gitignore": "build\n" });
    mkdirSync(join(root, "build"));
    symlinkSync(rates, join(root, "build/data"));
    await expect(failure(root, "cat build/data/eur")).rejects.toThrow(`--allow-path ${rates}/eur`);
  });

  test("is pointed out to a model whose command names it", SLOW, async () => {
    const { root, rates } = linked(SWITCH.files);
    const { server } = await darnIn(root).fixWith([shell("cat data/eur.txt"), giveUp()], SWITCH.args);
    expect(server.requests[1]?.latest).toContain(`--allow-path ${rates}`);
  });

  test("is found behind a linked package", async () => {
    const shared = plainFolder({ "index.js": "" });
    const root = repository({ ".gitignore": "node_modules\n", "a.js": "require('@shop/shared');\n" });
    mkdirSync(join(root, "node_modules/@shop"), { recursive: true });
    symlinkSync(shared, join(root, "node_modules/@shop/shared"));
    await expect(failure(root, "node a.js")).rejects.toThrow(`--allow-path ${shared}`);
  });

  test("is found behind an editable install that is not lent", async () => {
    const shared = plainFolder({ "rates.py": "" });
    const root = plainFolder({ ".venv/pyvenv.cfg": "", ".venv/lib/python3/site-packages/a.pth": shared });
    const script = "import site; site.addsitedir('.venv/lib/python3/site-packages'); import rates";
    await expect(failure(root, `python3 -c "${script}"`)).rejects.toThrow(`--allow-path ${shared}`);
  });

  const TESTS = {
    "calc.py": "import glob\ndef add(a, b):\n    return a - b\ndef rates():\n    return glob.glob('data/*')\n",
    "test_add.py": "from calc import add\ndef test_add():\n    assert add(2, 3) == 5\n",
    "test_rates.py": "from calc import add, rates\ndef test_rates():\n    assert add(len(rates()), 0) == 1\n",
  };

  test("sets aside only the tests that depend on it", SLOW, async () => {
    const { blockedTests } = await failure(linked(TESTS).root, "python3 -m pytest");
    expect(blockedTests).toEqual([expect.stringContaining("test_rates")]);
  });

  test("leaves a patch unproven where it stops a test of the suite", SLOW, async () => {
    const { root, rates } = linked(TESTS, repository);
    const patch = join(dirname(root), "fix.diff");
    writeFiles(dirname(root), {
      "fix.diff":
        "--- a/calc.py\n+++ b/calc.py\n@@ -2,3 +2,3 @@\n def add(a, b):\n-    return a - b\n+    return a + b\n def rates():\n",
    });
    const { result } = await darnIn(root).json([
      "verify",
      "--patch",
      patch,
      "--",
      "python3",
      "-m",
      "pytest",
      "test_add.py",
    ]);
    expect(result).toMatchObject({ verdict: "unproven", reason: expect.stringContaining(`--allow-path ${rates}`) });
  });
});

describe("a refused connection", () => {
  const connecting = (port: string) => `require("net").connect(${port}, "127.0.0.1");`;

  test("is a bug where the command's own server has gone", async () => {
    const script = `const s = require("net").createServer().listen(0, () => { const { port } = s.address(); s.close(); ${connecting("port")} });`;
    await expect(failure(plainFolder({ "a.js": script }), "node a.js")).resolves.toBeDefined();
  });

  test("is the sandbox's where this machine has that server", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const root = plainFolder({ "a.js": connecting(String((server.address() as AddressInfo).port)) });
    await expect(failure(root, "node a.js")).rejects.toThrow("--allow-port");
  });
});

describe("a withheld variable", () => {
  test("is found from the code that an error quotes", async () => {
    const root = plainFolder({ "a.js": "process.env.shop_url.trim();\n" });
    await expect(failure(root, "node a.js", { shop_url: "x" })).rejects.toThrow("--allow-env shop_url");
  });

  test("is not blamed by a message that only has its name", async () => {
    const root = plainFolder({ "a.sh": "echo 'EDITION is required'; exit 1" });
    await expect(failure(root, "sh a.sh", { EDITION: "x" })).resolves.toBeDefined();
  });
});

describe("a tool that cannot start", () => {
  test("is refused with the folder that it needs, behind make too", async () => {
    const { folder, env } = tools({
      "bin/lint": '#!/bin/sh\ntest -d "$(dirname "$0")/../share" || { echo Broken; exit 3; }\n',
      "share/main": "",
    });
    const root = plainFolder({ Makefile: "check:\n\tlint all\n" });
    for (const line of ["lint all", "make check"])
      await expect(failure(root, line, env)).rejects.toThrow(
        `lint cannot start in the sandbox (Broken). If the project's code may read the rest of that tool, pass \`--allow-path ${folder}\``,
      );
  });

  test("is not one that ignores its arguments and fails on the project", async () => {
    const { env } = tools({ "bin/lint": '#!/bin/sh\necho "found $(cat value.js)"; exit 1\n' });
    await expect(failure(plainFolder({ "value.js": "41" }), "lint", env)).resolves.toBeDefined();
  });

  test("is not one that stops at the project's broken settings", async () => {
    const { env } = tools({ "bin/lint": "#!/bin/sh\necho 'cannot parse lint.toml'; exit 1\n" });
    await expect(failure(plainFolder({ "lint.toml": "[" }), "lint", env)).resolves.toBeDefined();
  });
});

describe("a script that waits for input", () => {
  test.each([
    ["a.py", "print(int(input('How many? ')))\n", "python3 a.py"],
    ["a.sh", "set -e\nread count\n", "sh a.sh"],
  ])("is told how to get some: %s", async (file, text, line) => {
    await expect(failure(plainFolder({ [file]: text }), line)).rejects.toThrow(`-- '${line} < input.txt'`);
  });

  test("has a bug if it fails whatever the input, or with the input that it was given", async () => {
    const root = plainFolder({ "a.py": "1 / 0\ninput()\n", "b.py": "input()\n" });
    const workspace = await openWorkspace(root);
    for (const line of ["python3 a.py", "python3 b.py < /dev/null"])
      await expect(failureOf(workspace, shellCommand(line))).resolves.toBeDefined();
  });
});

describe("a variable that only the project's CI sets", () => {
  const files = {
    ".github/workflows/ci.yml": 'env:\n  SHOP_MODE: "for tests" # any\n',
    "settings.py": 'import os\nMODE = os.environ["SHOP_MODE"]\n',
    "test_shop.py": "import settings\ndef test_mode(): assert settings.MODE == 0\n",
  };

  test("is named with its value where the tests do not load, and the advice works", SLOW, async () => {
    const root = plainFolder(files);
    await expect(failure(root, "python3 -m pytest")).rejects.toThrow("Put `env SHOP_MODE='for tests'` before");
    const { runs } = await failure(root, "env SHOP_MODE='for tests' python3 -m pytest");
    expect(runs[0].tests).toHaveLength(1);
  });

  test("may be the bug of a script", async () => {
    await expect(failure(plainFolder(files), "python3 settings.py")).resolves.toBeDefined();
  });
});

test("a check that passes because it runs no test is told so", SLOW, async () => {
  const darn = darnIn(repository({ "calc.js": "exports.one = 1;\n" }));
  const { status, stderr } = await darn.run(["fix", "--model", "none", "--", "node", "--test"]);
  expect([status, stderr]).toEqual([3, expect.stringContaining("reported no test")]);
});
