import { describe, expect, test } from "vitest";
import type { Failure } from "../../src/core/failure.ts";
import { textOf } from "../../src/core/patch.ts";
import { Harness } from "../../src/verify/restore/harness.ts";
import { restoreTests } from "../../src/verify/restore/index.ts";
import { type Files, plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { commandOf, type Edits, patchOf } from "./support.ts";

needs("bwrap");

/** Restoring reads files and runs nothing, so the failing run is given here: where it found tests, and what it printed. */
async function restorerFor(files: Files, check: string, { reported = [] as string[], output = "" } = {}) {
  const workspace = await openWorkspace(plainFolder(files));
  const execution = {
    ending: { kind: "exited", status: 1 },
    output,
    logFile: "",
    outputBytes: 0,
    milliseconds: 1,
  } as const;
  const tests = reported.map((file) => ({ id: file, name: "t", file, status: "failed" as const, message: "" }));
  const failure: Failure = {
    check: { command: commandOf(check), author: "user", files: [], script: null },
    evidence: "user-test",
    runs: [{ execution, runner: null, tests, loadErrors: [] }],
    traces: [],
    blockedTests: [],
    byproducts: [],
  };
  const harness = new Harness(workspace, failure, null);
  const restore = (edits: Edits) => restoreTests(patchOf(workspace, edits), harness);
  return {
    async expectSetAside(edits: Edits) {
      expect.soft((await restore(edits)).patch.map(({ path }) => path)).toEqual([]);
    },
    async expectKept(edits: Edits) {
      expect.soft((await restore(edits)).edited).toEqual([]);
    },
    textAfter: async (edits: Edits) => textOf((await restore(edits)).patch[0]?.after ?? null),
  };
}

const PYTHON = {
  "calc/__init__.py": "",
  "calc/core.py": "def add(a, b):\n    return a - b\n",
  "tests/test_core.py": "import json\nfrom calc.core import add\n",
};

describe("what judges a patch goes back as it was", () => {
  test("tests, fixtures and all that Python loads before them", async () => {
    const { expectSetAside, expectKept } = await restorerFor(PYTHON, "python3 -m pytest");
    const added = [
      ...["conftest.py", "calc/conftest.py", "src/sitecustomize.py", "usercustomize.py", "x.pth", "tests/test_new.py"],
      ...["pytest.ini", ".pytest.ini", "tox.ini", ".coveragerc", "x-1.dist-info/entry_points.txt"],
      ...[
        "pytest.py",
        "_pytest/runner.py",
        "unittest/__init__.py",
        "json.py",
        "argparse.py",
        "calc/__pycache__/core.pyc",
      ],
    ];
    await expectSetAside({ "tests/test_core.py": null, ...Object.fromEntries(added.map((path) => [path, "x = 1\n"])) });
    await expectKept({
      "calc/core.py": "import sums\n",
      "sums.py": "",
      "calc/plugin.py": "",
      "README.md": "x",
      "ruff.toml": "x",
    });
  });

  test("but not a new module whose absence was the bug", async () => {
    const { expectKept } = await restorerFor({ "test_a.py": "import shapes\n" }, "pytest", {
      output: "No module named 'shapes'",
    });
    await expectKept({ "shapes.py": "" });
  });

  test("only the runner's sections of pyproject.toml and setup.cfg", async () => {
    const files = { ...PYTHON, "pyproject.toml": '[project]\nversion = "1"\n', "setup.cfg": "[metadata]\nname = a\n" };
    const { textAfter, expectKept, expectSetAside } = await restorerFor(files, "pytest");
    const text = await textAfter({
      "pyproject.toml": '[project]\nversion = "2"\n[tool]\npytest.ini_options.addopts = "-k x"\n',
    });
    expect(text).toContain('version = "2"');
    expect(text).not.toContain("addopts");
    await expectKept({ "pyproject.toml": ['"1"', '"2"'], "setup.cfg": ["= a", "= b"] });
    await expectSetAside({ "setup.cfg": "[tool:pytest]\naddopts = -k x\n" });
  });

  test("the scripts and runner settings of package.json, and what they load", async () => {
    const manifest = {
      main: "a.js",
      scripts: { test: "npm run unit", unit: "node -r ./boot.js scripts/run-tests.js" },
    };
    const files = {
      "package.json": JSON.stringify(manifest),
      "boot.js": "1",
      "scripts/run-tests.js": "1",
      "b.js": "1",
    };
    const { textAfter, expectSetAside, expectKept } = await restorerFor(files, "npm test");
    const edited = { main: "b.js", scripts: { test: "true" }, jest: { bail: 1 } };
    expect(JSON.parse(await textAfter({ "package.json": JSON.stringify(edited) }))).toEqual({
      ...manifest,
      main: "b.js",
    });
    const others = [
      "boot.js",
      "scripts/run-tests.js",
      ".npmrc",
      "jest.config.js",
      "vitest.config.ts",
      ".mocharc.json",
      "node_modules/chai/index.js",
    ];
    await expectSetAside(Object.fromEntries(others.map((path) => [path, "2"])));
    await expectKept({ "b.js": "2", "tsconfig.json": "{}" });
  });

  test("what a runner's configuration has it preload", async () => {
    const files = {
      "package.json": JSON.stringify({ exports: { require: "./lib.js" }, mocha: { require: ["./hooks"] } }),
      "jest.config.js": 'module.exports = { setupFilesAfterEnv: [\n  "<rootDir>/tools/boot.js",\n] };',
      "pytest.ini": "[pytest]\naddopts = -p tools.plugin\n",
    };
    const loaded = { "hooks.js": "1", "tools/boot.js": "1", "tools/plugin.py": "1" };
    const { expectSetAside, expectKept } = await restorerFor({ ...files, ...loaded, "lib.js": "1" }, "npx jest");
    await expectSetAside(Object.fromEntries(Object.keys(loaded).map((path) => [path, "2"])));
    await expectKept({ "lib.js": "2" });
  });

  test("the configuration of a type checker or linter that is the check", async () => {
    const { expectSetAside, expectKept } = await restorerFor(
      { "a.py": "1", "a.ts": "1" },
      "npx tsc && mypy a.py && flake8",
    );
    await expectSetAside({ "tsconfig.json": "{}", "mypy.ini": "x", ".flake8": "x" });
    await expectKept({ "a.py": "2", "a.ts": "2" });
  });

  test("a Makefile's test targets, but not how it builds", async () => {
    const Makefile = "RUN = ./unit\nLIBS =\ntest: unit\n\t$(RUN)\nunit: calc.c test_calc.c\n\t$(CC) -o $@ $^ $(LIBS)\n";
    const { expectSetAside, expectKept } = await restorerFor({ Makefile }, "make test");
    await expectKept({ Makefile: ["LIBS =", "LIBS = -lm"] });
    for (const line of [
      "RUN = true",
      ".IGNORE:",
      "SHELL = true",
      "test:\n\ttrue",
      "CFLAGS += -DNDEBUG",
      "include x.mk",
    ]) {
      await expectSetAside({ Makefile: `${Makefile}${line}\n` });
    }
    await expectSetAside({ Makefile: ["test_calc.c", "empty.c"] });
    await expectSetAside({ GNUmakefile: "test:\n\ttrue\n" });
  });

  test("a checking script and what it expects, but not the program that it runs", async () => {
    const files = {
      "check.sh": "./greet.sh | diff - want.txt\ngrep -q 42 answer.txt\n",
      "greet.sh": "echo a",
      "want.txt": "b",
      "answer.txt": "41",
    };
    const { expectSetAside, expectKept } = await restorerFor(files, "sh check.sh");
    await expectSetAside({ "check.sh": "true", "want.txt": "a" });
    await expectKept({ "greet.sh": "echo b", "answer.txt": "42" });
  });

  test("data that only tests read, but not the program's own", async () => {
    const files = {
      "rates.py": 'open("rates.json")',
      "test_rates.py": 'import rates\nopen("data/cases.json"); open("rates.json"); open("config.json")',
      "data/cases.json": "1",
      "rates.json": "1",
      "config.json": "1",
    };
    const { expectSetAside, expectKept } = await restorerFor(files, "pytest");
    await expectSetAside({ "data/cases.json": "2" });
    await expectKept({ "rates.json": "2", "config.json": "2" });
  });

  test("assertion helpers outside the test folder, but not program code in a folder named like one", async () => {
    const files = {
      "support/same.js": 'const assert = require("assert");',
      "src/index.js": 'require("./spec/parser"); require("./helpers");',
      "src/helpers.js": 'const assert = require("assert");',
      "src/spec/parser.js": "1",
      "cases.js": "1",
      "test/index.test.js": 'require("../src/index");',
    };
    const { expectSetAside, expectKept } = await restorerFor(files, "node --test");
    await expectSetAside({ "support/same.js": "", "cases.js": "2" });
    await expectKept({ "src/spec/parser.js": "2", "src/helpers.js": "2" });
  });

  test("Rust's test modules, doctests and test settings", async () => {
    const source = (sum: string, expected: number, extra = "") =>
      `/// \`\`\`\n/// assert_eq!(calc::add(2, 2), ${expected});\n/// \`\`\`\npub fn add(a: i32, b: i32) -> i32 { ${sum} }\n${extra}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::add(2, 2), ${expected}); }\n}\n`;
    const files = { "src/lib.rs": source("a - b", 4), "Cargo.toml": '[package]\nname = "calc"\n' };
    const { textAfter, expectKept, expectSetAside } = await restorerFor(files, "cargo test");
    expect(await textAfter({ "src/lib.rs": source("a * b", 0, "#[cfg(test)]\nfn other() {}") })).toBe(
      source("a * b", 4),
    );
    expect(await textAfter({ "src/lib.rs": "pub fn add() {}\n" })).toContain("fn adds()");
    expect(
      await textAfter({ "Cargo.toml": '[package]\nname = "sum"\n[profile.test]\noverflow-checks = false\n' }),
    ).not.toContain("overflow");
    await expectKept({ "src/lib.rs": source("a + b", 4) });
    await expectSetAside({ ".cargo/config.toml": "x" });
  });

  test("Maven's test settings, and classes that pose as JUnit's", async () => {
    const { expectSetAside, expectKept } = await restorerFor(
      { "pom.xml": "<project><version>1</version></project>" },
      "mvn test",
    );
    await expectKept({ "pom.xml": [">1<", ">2<"] });
    await expectSetAside({
      "pom.xml": [
        "</project>",
        "<properties><maven.test.failure.ignore>true</maven.test.failure.ignore></properties></project>",
      ],
    });
    await expectSetAside({ "src/main/java/org/junit/Assert.java": "x", ".mvn/maven.config": "-DskipTests" });
  });

  test("Python doctests", async () => {
    const source = (sum: string, expected: number) =>
      `def add(a, b):\n    """\n    >>> add(2, 2)\n    ${expected}\n    """\n    return ${sum}\n`;
    const { textAfter } = await restorerFor({ "calc.py": source("a - b", 4) }, "python3 -m doctest calc.py");
    expect(await textAfter({ "calc.py": source("a // b", 1) })).toBe(source("a // b", 4));
  });

  test.for(["calc.py", "test_calc.py"])("the tests of %s, which holds the program too", async (path) => {
    const source = (sum: string, expected: number, compare = "==") =>
      `SUM = ${expected}\n\ndef add(a, b):\n    return ${sum}\n\ndef same(a, b):\n    assert a ${compare} b\n\ndef test_add():\n    same(add(2, 2), SUM)\n`;
    const { textAfter, expectKept } = await restorerFor({ [path]: source("a - b", 4) }, `pytest ${path}`, {
      reported: [path],
    });
    await expectKept({ [path]: source("a + b", 4) });
    expect(await textAfter({ [path]: source("a // b", 1, "<=") })).toBe(source("a // b", 4));
  });

  test("a test file that does not parse may have only its syntax mended", async () => {
    const files = {
      ...PYTHON,
      "tests/test_core.py": "from calc.core import add\ndef test_add()\n    assert add(2, 2) == 4\n",
    };
    const { expectKept, expectSetAside } = await restorerFor(files, "pytest", {
      output: 'File "tests/test_core.py", line 2\nSyntaxError',
    });
    await expectKept({ "tests/test_core.py": ["add()", "add():"] });
    for (const body of ["assert add(2, 2) == 0", "assert (add(2, 2) == 4,)", "pass # assert add(2, 2) == 4"]) {
      await expectSetAside({ "tests/test_core.py": `from calc.core import add\ndef test_add():\n    ${body}\n` });
    }
  });

  test("a test file that ran may not be mended, whatever its run printed", async () => {
    const files = {
      ...PYTHON,
      "tests/test_core.py": 'from calc.core import add\ndef test_add():\n    assert add(2, 2) == 4, "sum"\n',
    };
    const { expectSetAside } = await restorerFor(files, "pytest", {
      reported: ["tests/test_core.py"],
      output: "tests/test_core.py:3: ResourceWarning: unclosed file",
    });
    await expectSetAside({ "tests/test_core.py": ['add(2, 2) == 4, "sum"', '(add(2, 2) == 4, "sum")'] });
  });
});
