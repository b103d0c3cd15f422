import { expect, test } from "vitest";
import { patchKey, textOf } from "../../src/core/patch.ts";
import { reproduce } from "../../src/reproduce/index.ts";
import { createVerifier, onFreshCopies, withTidying } from "../../src/verify/index.ts";
import { needs } from "../support/tools.ts";
import { commandOf, type Edits, patchOf, verifierFor } from "./support.ts";

needs("bwrap", "python");

const CALC = "def add(a, b):\r\n    return a - b\r\n";
const FIXED = CALC.replace("-", "+");
const TEST =
  "import unittest\nfrom calc import add\nclass TestAdd(unittest.TestCase):\n    def test_adds(self): assert add(2, 3) == 5\n";

test("drops debug prints, scratch files and what the check writes, and nothing else", { tags: "slow" }, async () => {
  const files = { "calc.py": CALC, "check.py": "from calc import add\nopen('seen.txt', 'w')\nassert add(2, 3) == 5\n" };
  const options = await verifierFor(files, "python3 check.py");
  const warning = '    if a < 0:\r\n        print("warning: a is negative")\r\n';
  const judgement = await withTidying(options.verify, { ...options, request: "" })(
    patchOf(options.workspace, {
      "calc.py": `import sums\r\ndef add(a, b):\r\n    print("DEBUG", a)\r\n    print(a,\r\n          b)\r\n${warning}    return a + b\r\n`,
      "sums.py": "",
      "poke.py": "import calc\n",
      "lib/debug_dump.py": "",
      "migrations/0002_sums.sql": "",
      "seen.txt": "",
    }),
  );
  expect(judgement.verdict).toBe("verified");
  expect(judgement.patch.map(({ path }) => path)).toEqual(["calc.py", "migrations/0002_sums.sql", "sums.py"]);
  expect(textOf(judgement.patch[0]?.after ?? null)).toBe(
    `import sums\r\ndef add(a, b):\r\n${warning}    return a + b\r\n`,
  );
  expect(judgement.dropped).toEqual([
    "debug prints in calc.py",
    "poke.py (a scratch file)",
    "lib/debug_dump.py (a scratch file)",
    "seen.txt (running the check writes it)",
  ]);
  expect(options.events).toContainEqual({ type: "note", text: expect.stringMatching(/^Left out .*poke\.py/) });
});

test("keeps what was moved, and what may have been asked for", async () => {
  const helper = "print('twelve months')\nprint('of work')\n";
  const files = { "calc.py": CALC, "helper.py": helper, "check.py": "from calc import add\nassert add(2, 3) == 5\n" };
  const options = await verifierFor(files, "python3 check.py");
  const judgement = await options.judge({});
  const kept: [request: string, edits: Edits][] = [
    ["", { "helper.py": null, "tmp.py": helper }],
    ["", { "helper.py": null, "scratch.py": "print('rewritten')\n" }],
    ["", { "helper.py": "", "tool.py": helper }],
    ["", { "units.py": "def metres(feet):\n    return feet * 0.3048\n" }],
    ["", { "plugins/temp_sensor.py": "class Sensor: ...\n", "config/debug.yaml": "on: true\n" }],
    ["", { "notes.md": "add() subtracted.\n", "migrations/0002_try_again.sql": "" }],
    ["add() subtracts. Leave me a repro.py too.", { "repro.py": "import calc\n" }],
    ["加法算错了，请再写一个示例", { "example.py": "import calc\n" }],
    ["加法算错了，并且要显示结果", { "calc.py": ["return a - b", "print(a + b)\r\n    return a + b"] }],
    ["Add a debug line", { "calc.py": ["return a - b", "print('DEBUG', a)\r\n    return a + b"] }],
  ];
  for (const [request, edits] of kept) {
    const patch = patchOf(options.workspace, { "calc.py": FIXED, ...edits });
    const verify = withTidying(async (given) => ({ ...judgement, verdict: "unproven", patch: given }), {
      ...options,
      request,
    });
    const tidied = await verify(patch);
    expect([patchKey(tidied.patch), tidied.dropped], JSON.stringify(edits)).toEqual([patchKey(patch), []]);
  }
});

test("keeps a print that the check needs", { tags: "slow" }, async () => {
  const options = await verifierFor({ "show.py": "x = 5\n" }, "python3 show.py | grep -q 5");
  const patch = patchOf(options.workspace, { "show.py": "x = 5\nprint(f'{x=}')\n" });
  expect(await withTidying(options.verify, { ...options, request: "" })(patch)).toMatchObject({
    verdict: "verified",
    patch,
  });
});

test.for([
  ["test_add.py", TEST, "python3 -m unittest test_add", ["calc.py", "test_add.py"]],
  ["repro.py", "from calc import add\nassert add(2, 3) == 5\n", "python3 repro.py", ["calc.py"]],
] as const)(
  "delivers the reproducer %s only if it is a test, and as it was frozen",
  { tags: "slow" },
  async ([path, text, line, paths]) => {
    const { workspace, ...options } = await verifierFor({ "calc.py": CALC }, null);
    const files = patchOf(workspace, { [path]: text });
    const seen = await reproduce(workspace, { command: commandOf(line), author: "model", files }, null);
    if (seen.kind !== "fails") throw new Error(seen.kind);
    const setting = { ...options, workspace, failure: seen.failure, request: "" };
    const verify = withTidying(createVerifier({ ...setting, runTests: onFreshCopies(setting.workspace) }), setting);

    const judgement = await verify(patchOf(workspace, { "calc.py": FIXED, [path]: "" }));
    expect(judgement.verdict).toBe("verified");
    expect(judgement.patch.map((change) => [change.path, textOf(change.after)])).toEqual(
      paths.map((kept) => [kept, kept === path ? text : FIXED]),
    );
    expect((await verify(patchOf(workspace, { [path]: "" }))).verdict).toBe("not-fixed");
  },
);
