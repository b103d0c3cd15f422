import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { type Files, plainFolder, read } from "../support/project.ts";
import { call, giveUp, patch, SLUG, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap", "pytest");

const ISSUE = ["--issue", "-"];
const reproduce = (command: string) => call("reproduce", { command });

const MATH = { "math_util.py": "def divide(a, b):\n    return a / b\n" };
const REPORT = "math_util.py 运行时报错 ZeroDivisionError";
const GUARD = patch("math_util.py", "    return a / b", "    if b == 0:\n        return None\n    return a / b");
const TEST = "from math_util import divide\n\n\ndef test_zero():\n    assert divide(1, 0) is None\n";

it("reproduces, fixes and verifies from a report in Chinese, and keeps the test", { tags: "slow" }, async () => {
  const script = [
    [write("test_math_util.py", TEST), reproduce("python3 -m pytest -q")],
    [GUARD, submit()],
  ];
  const darn = darnIn(plainFolder(MATH));
  const { result, server } = await darn.fixWith(script, ISSUE, { input: REPORT });

  expect(server.requests[0]?.text).toMatch(/运行时报错[\s\S]*return a \/ b[\s\S]*Python 3.*pytest/);
  expect([result.verdict, result.evidence]).toEqual(["verified", "model-test"]);
  expect(result.patch).toMatch(/\+ {4}if b == 0[\s\S]*\+def test_zero/);
  const again = await darn.json([
    "verify",
    "--patch",
    result.patchFile as string,
    "--",
    "python3",
    "-m",
    "pytest",
    "test_math_util.py",
  ]);
  expect([again.result.verdict, again.result.by]).toEqual(["verified", "user"]);
  expect(again.result).toMatchObject({ evidence: "model-test", receipt: { check: { author: "patch" } } });
  expect([result.reason, again.result.reason]).toEqual([
    expect.stringMatching(/^A test that the model wrote/),
    expect.stringMatching(/^The patch's own test/),
  ]);
});

it("refuses every reproducer that does not show the reported bug on the original code", { tags: "slow" }, async () => {
  const refusals: [Files, string, RegExp][] = [
    [
      { "a.py": "import math_util\ntry:\n    math_util.divide(1, 0)\nexcept ZeroDivisionError:\n    pass\n" },
      "python3 a.py",
      /passes on the original/,
    ],
    [{ "b.py": "import math_util\nassert math_util.divide(4, 2) == 3\n" }, "python3 b.py", /not in the reported way/],
    [{ "c.py": "import math_util\nmath_util.divide(one, 0)\n" }, "python3 c.py", /mistake of its own/],
    [{ "d.py": "1 / 0\n" }, "python3 d.py", /does not run the project's code/],
    [{}, "grep -q 'b == 0' math_util.py", /does not run the project's code/],
    [{}, "python3 absent.py", /without running any test/],
    [{}, "no-such-runner", /not found/],
  ];
  const calls = refusals.flatMap(([files, command]) => [
    ...Object.entries(files).map(([path, text]) => write(path, String(text))),
    reproduce(command),
  ]);
  const { status, result, server } = await darnIn(plainFolder(MATH)).fixWith([calls, giveUp()], ISSUE, {
    input: REPORT,
  });

  const answers = server.requests[1]?.results.filter((answer) => !answer.startsWith("Created"));
  expect(answers).toEqual(refusals.map(([, , reason]) => expect.stringMatching(reason)));
  expect([status, result.verdict]).toEqual([3, "not-reproduced"]);
});

it("judges by the frozen reproducer, and shows both when it is replaced", { tags: "slow" }, async () => {
  const script = [
    [write("repro.py", "import math_util\nmath_util.divide(1, 0)\n"), reproduce("python3 repro.py")],
    [write("repro.py", "pass\n"), submit()],
    [
      GUARD,
      write("other.py", "import math_util\nassert math_util.divide(2, 0) is None\n"),
      reproduce("python3 other.py"),
      submit(),
    ],
  ];
  const { result, server } = await darnIn(plainFolder(MATH)).fixWith(script, ISSUE, { input: REPORT });
  expect(server.requests[2]?.results[1]).toMatch(/^Rejected/);
  expect(result.receipt).toMatchObject({
    verdict: "verified",
    check: { command: "python3 other.py" },
    replacedChecks: [{ command: "python3 repro.py" }],
  });
  expect(result.patch?.match(/^\+\+\+ .*/gm)).toEqual(["+++ b/math_util.py"]);
});

it("takes a request for new behaviour the same way, across files", { tags: "slow" }, async () => {
  const test =
    'import assert from "node:assert";\nimport { test } from "node:test";\nimport { shout } from "./index.js";\ntest("shouts", () => assert.equal(shout("a"), "A!"));\n';
  const script = [
    [write("shout.test.js", test), reproduce("node --test shout.test.js")],
    [
      write("shout.js", "export const shout = (text) => `${text.toUpperCase()}!`;\n"),
      write("index.js", 'export * from "./shout.js";\n'),
      submit(),
    ],
  ];
  const root = plainFolder({ "package.json": SLUG.files["package.json"], "index.js": "export {};\n" });
  const { result } = await darnIn(root).fixWith(script, ISSUE, { input: "Please add a function shout(text)." });
  expect(result.verdict).toBe("verified");
  expect(result.patch?.match(/^\+\+\+ .*/gm)).toHaveLength(3);
});

it("ends unproven, and applies nothing, for a change that no test can show", async () => {
  const root = plainFolder({ ...MATH, "README.md": "Devides.\n" });
  const { status, result } = await darnIn(root).fixWith(
    [[patch("README.md", "Devides", "Divides"), submit()]],
    [...ISSUE, "--apply"],
    { input: "Typo in the README" },
  );
  expect([status, result.verdict, result.evidence, read(root, "README.md")]).toEqual([
    1,
    "unproven",
    null,
    "Devides.\n",
  ]);
  expect(result.patch).toContain("+Divides");
});

it("says what it needs when it has only words and no model", async () => {
  const { status, result } = await darnIn(plainFolder(MATH)).json(["fix", ...ISSUE], { input: REPORT });
  expect([status, result.reason]).toEqual([3, expect.stringContaining("--model")]);
});

describe("a traceback pasted with its code, in an empty folder", () => {
  const CODE = 'def shout(words):\n    return " ".join(words).upper()\n\n\nprint(shout(["a", 1]))\n';
  const TRACE = [
    "Traceback (most recent call last):",
    '  File "C:\\Users\\li\\loud.py", line 5, in <module>',
    '    print(shout(["a", 1]))',
    '  File "C:\\Users\\li\\loud.py", line 2, in shout',
    '    return " ".join(words).upper()',
    "TypeError: sequence item 1: expected str instance, int found\n",
  ].join("\n");

  it.each([
    ["in fences", `It crashes:\n\n\`\`\`python\n${CODE}\`\`\`\n\n\`\`\`\n${TRACE}\`\`\`\n`],
    [
      "bare, between sentences, with CRLF",
      `Why does my code fail (it used to work)?\n\n${CODE}\n运行后报错：\n${TRACE}\nThanks for any help`.replaceAll(
        "\n",
        "\r\n",
      ),
    ],
    ["with the trace first", `${TRACE}\n${CODE}`],
  ])("becomes a fixed file: %s", { tags: "slow" }, async (_, input) => {
    const root = plainFolder({});
    const script = [[patch("loud.py", "join(words)", "join(map(str, words))"), submit()]];
    const { result } = await darnIn(root).fixWith(script, [...ISSUE, "--apply"], { input });
    expect([result.verdict, result.evidence]).toEqual(["verified", "no-crash"]);
    expect(result.receipt.evidence).toContain("runs without error; no test checks the value");
    expect(execFileSync("python3", ["loud.py"], { cwd: root, encoding: "utf8" })).toBe("A 1\n");
  });
});

it("makes code that a model copies out of the report the baseline, and delivers the whole file", {
  tags: "slow",
}, async () => {
  const code = "def double(n):\n    return n + 2\n";
  const input = `double(5) gives 7, but it should give 10.\n\n\`\`\`python\n${code}\`\`\`\n`;
  const test = "from twice import double\n\n\ndef test_five():\n    assert double(5) == 10\n";
  const script = [
    [write("twice.py", code), write("test_twice.py", test), reproduce("python3 -m pytest -q")],
    [patch("twice.py", "n + 2", "n * 2"), submit()],
  ];
  const root = plainFolder({});
  const { result, server } = await darnIn(root).fixWith(script, [...ISSUE, "--apply"], { input });
  expect(server.requests[1]?.results[2]).toContain("Frozen: test_twice.py.");
  expect([result.verdict, result.attempts[0]?.patch]).toEqual([
    "verified",
    expect.stringContaining("-    return n + 2"),
  ]);
  expect(read(root, "twice.py")).toBe("def double(n):\n    return n * 2\n");
});
