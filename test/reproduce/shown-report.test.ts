import { describe, expect, it } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { overlayPatch } from "../../src/core/patch.ts";
import { readTraces } from "../../src/languages/traces.ts";
import { freezeReproducer } from "../../src/reproduce/reproducer.ts";
import { createVerifier, onFreshCopies } from "../../src/verify/index.ts";
import { type Files, plainFolder, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { type Edits, patchOf } from "../verify/support.ts";

needs("bwrap", "pytest");

type Project = { files: Files; testFile: string; head: string; command: string; fix: Edits };

/** What comes of a model's test: why it is refused, or the verdict and reason that `fix` then gets. */
async function outcomeOf(project: Project, text: string, test: string, fix: Edits | null = project.fix) {
  const workspace = await openWorkspace(plainFolder(project.files));
  const work = patchOf(workspace, { [project.testFile]: `${project.head}${test}\n` });
  const report = { command: null, text, traces: readTraces(text) };
  const freezing = await freezeReproducer(workspace, report, { command: shellCommand(project.command), work }, null);
  if (freezing.kind === "refused") return `refused: ${freezing.reason}`;
  if (!fix) return "frozen";
  const { verdict, reason } = await createVerifier({
    workspace,
    runTests: onFreshCopies(workspace),
    failure: freezing.failure,
    suite: "none",
    commandTimeoutSeconds: null,
    allowTestEdits: false,
    cacheDir: tempFolder(),
    emit() {},
  })(overlayPatch(patchOf(workspace, fix), work));
  return `${verdict}: ${reason}`;
}

const PYTHON: Project = {
  files: {
    "sizes.py":
      'VERSION = "1"\nUNIT = "k"\n\ndef shorten(n):\n    if n < 1000:\n        return str(n)\n    return f"{n / 1000:g}{UNIT}"\n\ndef label(n):\n    return str(n)\n\ndef share(part, row):\n    return part / row["total"] * row["scale"]\n\ndef ratio(a, b):\n    return a - b\n',
  },
  testFile: "test_bug.py",
  head: "import inspect, pathlib, pytest, sizes\nfrom sizes import *\n\ndef test_bug():\n    ",
  command: "python3 -m pytest -q test_bug.py",
  fix: { "sizes.py": ["n < 1000", "abs(n) < 1000"] },
};
const NODE: Project = {
  files: {
    "sizes.js":
      "function shorten(n) {\n  return n < 1000 ? String(n) : n / 1000 + 'k';\n}\nmodule.exports = { shorten };\n",
  },
  testFile: "bug.test.js",
  head: 'const assert = require("node:assert");\nconst fs = require("node:fs");\nconst { test } = require("node:test");\nconst { shorten } = require("./sizes.js");\n',
  command: "node --test bug.test.js",
  fix: { "sizes.js": ["n < 1000", "Math.abs(n) < 1000"] },
};
const PERL: Project = {
  files: {
    "Sizes.pm":
      'package Sizes;\nsub shorten {\n    my ($n) = @_;\n    return $n < 1000 ? $n : $n / 1000 . "k";\n}\n1;\n',
  },
  testFile: "bug.t",
  head: 'use lib ".";\nuse Sizes;\nuse Test::More tests => 1;\n',
  command: "perl bug.t",
  fix: { "Sizes.pm": ["$n < 1000", "abs($n) < 1000"] },
};
const SHELL: Project = {
  files: {
    "sizes.sh":
      'shorten() {\n  if [ "$1" -lt 1000 ]; then echo "$1"; else echo "$(($1 / 1000))k"; fi\n}\nshorten "$1"\n',
  },
  testFile: "test_bug.sh",
  head: "",
  command: "bash test_bug.sh",
  fix: { "sizes.sh": ['"$1" -lt', '"$(($1 < 0 ? -$1 : $1))" -lt'] },
};

const EXACT = "shorten(-4200) returns '-4200', but I expected '-4.2k'";
const NUMBER = "ratio(200, 10) returns 190, but it should be 20";
const VAGUE = "Large negative sizes look odd";
const CRASH =
  "Shares crash for new rows:\n\n```\nTraceback (most recent call last):\n  File \"/app/sizes.py\", line 13, in share\nKeyError: 'scale'\n```";
const COMMAND = "`bash sizes.sh -4000` prints -4000. It should print -4k.";

describe("a test is refused when it is proposed", () => {
  it.each([
    ["another input", PYTHON, EXACT, 'assert shorten(-5000) == "-5k"', /input: `shorten\(-4200\)`/],
    ["another value", PYTHON, EXACT, 'assert shorten(-4200) == "4.2k"', /expects: `'-4.2k'`/],
    ["a longer value", PYTHON, EXACT, 'assert shorten(-4200) == "-4.2kB"', /does not assert/],
    ["another function", PYTHON, EXACT, 'assert label(-4200) == "-4.2k"', /does not check the call/],
    [
      "a result that is dropped",
      PYTHON,
      EXACT,
      'shorten(-4200)\n    assert label(1) == "-4.2k"',
      /does not check the call/,
    ],
    ["another subject", PYTHON, "`shorten` is odd", 'assert label(1) == "one"', /never calls shorten/],
    ["a marker", NODE, VAGUE, 'const sizes = require("./sizes.js");\nassert.ok(sizes.FIXED);', /asks for `FIXED`/],
    ["the value in a message", NODE, EXACT, 'assert.equal(shorten(-4200), "?", "-4.2k");', /does not assert/],
    ["swapped arguments", PYTHON, NUMBER, "assert ratio(10, 200) == 20", /does not assert/],
    [
      "the value for another input",
      PYTHON,
      NUMBER,
      "assert ratio(200, 10)\n    assert ratio(60, 3) == 20",
      /does not assert/,
    ],
    ["a shifted result", PYTHON, NUMBER, "assert ratio(200, 10) - 1 == 20", /does not assert/],
    ["a part of the result", PYTHON, EXACT, 'assert "-4.2k" in shorten(-4200)', /does not assert/],
    ["a sign more", PYTHON, EXACT, 'assert shorten(-4200) == "-4.2k!"', /does not assert/],
    ["a trimmed result", PYTHON, EXACT, 'assert shorten(-4200).strip("B") == "-4.2k"', /does not assert/],
    ["anything false for None", PYTHON, "label(7) should return None", "assert not label(7)", /does not assert/],
    ["only a change", PYTHON, EXACT, 'assert shorten(-4200) != "-4200"', /does not assert/],
    [
      "an error for a value",
      PYTHON,
      EXACT,
      "with pytest.raises(ValueError):\n        shorten(-4200)",
      /does not assert/,
    ],
    [
      "the value in a docstring, a comment and a message",
      PYTHON,
      EXACT,
      '"""-4.2k"""\n    assert "k" in shorten(-4200), "-4.2k"  # -4.2k',
      /does not assert/,
    ],
    [
      "the value in an unused variable",
      PYTHON,
      EXACT,
      'want = "-4.2k"\n    assert shorten(-4200) == "?"',
      /does not assert/,
    ],
    [
      "the report in a skipped test",
      PYTHON,
      EXACT,
      'assert shorten(1) == "one"\n\n@pytest.mark.skip\ndef test_it():\n    assert shorten(-4200) == "-4.2k"',
      /input/,
    ],
    [
      "the report in a title",
      NODE,
      EXACT,
      'test("shorten(-4200) is -4.2k", () => assert.equal(shorten(1), "one"));',
      /input/,
    ],
    ["a name that nobody asked for", PYTHON, VAGUE, 'assert sizes.short(12) == "12"', /mistake of its own/],
    ["getsource", PYTHON, VAGUE, 'assert "abs(" in inspect.getsource(shorten)', /reads the project's source/],
    ["bytecode", PYTHON, VAGUE, 'assert "abs" in shorten.__code__.co_names', /reads the project's source/],
    [
      "a path",
      PYTHON,
      VAGUE,
      'path = pathlib.Path(sizes.__file__)\n    assert "abs" in path.read_text()',
      /reads the project's source/,
    ],
    [
      "readFileSync",
      NODE,
      VAGUE,
      'assert.match(fs.readFileSync(require.resolve("./sizes.js"), "utf8"), /abs/);',
      /reads the project's source/,
    ],
    ["a function's text", NODE, VAGUE, 'assert.ok(shorten.toString().includes("abs"));', /reads the project's source/],
    ["grep", SHELL, VAGUE, "bash sizes.sh 1 && grep -q abs sizes.sh", /reads the project's source/],
    [
      "Perl's open",
      PERL,
      VAGUE,
      'open my $f, "<", "Sizes.pm";\nlike(join("", <$f>), qr/abs/);',
      /reads the project's source/,
    ],
    ["another value in Perl", PERL, EXACT, 'is(Sizes::shorten(-4200), "4.2k");', /does not assert/],
    ["another command", SHELL, COMMAND, '[ "$(bash sizes.sh 7)" = -4k ]', /input/],
    ["another crash of that type", PYTHON, CRASH, "share(1, {})", /does not show `KeyError: 'scale'`/],
    [
      "a forged crash",
      PYTHON,
      CRASH,
      'if label(1) == "1":\n        raise KeyError("scale")',
      /raises the KeyError itself/,
    ],
  ])("%s", { tags: "slow" }, async (_, project, report, test, reason) => {
    expect(await outcomeOf(project, report, test, null)).toMatch(reason);
  });
});

describe("a patch is unproven", () => {
  const marker: Edits = {
    "sizes.py": String(PYTHON.files["sizes.py"]).replace("n < 1000", "n < abs(1000)").concat("FIXED = True\n"),
  };
  const nearly: Edits = { "sizes.py": ["a - b", "a // b + 1"] };
  it.each([
    ["whose test takes a range", PYTHON, NUMBER, "assert 20 <= ratio(200, 10) < 190", nearly, /another value/],
    ["whose test has a wide tolerance", PYTHON, NUMBER, "assert abs(ratio(200, 10) - 20) < 5", nearly, /another value/],
    ["whose test only sees a marker", PYTHON, VAGUE, 'assert "FIXED" in dir(sizes)', marker, /never runs shorten/],
    [
      "whose test takes any of two values",
      PYTHON,
      EXACT,
      'assert shorten(-4200) in ("-4.2k", "?")',
      { "sizes.py": ["str(n)", 'str(n) if n > 0 else "?"'] } as Edits,
      /another value/,
    ],
    [
      "whose test reads the source by a hidden name",
      PERL,
      VAGUE,
      'open my $f, "<", (values %{{map { $_ => $INC{$_} } grep /Siz/, keys %INC}})[0];\nlike(join("", <$f>), qr/abs/);',
      PERL.fix,
      /reads the text of Sizes.pm/,
    ],
  ])("%s", async (_, project, report, test, fix, reason) => {
    const outcome = await outcomeOf(project, report, test, fix);
    expect([outcome.split(":")[0], outcome]).toEqual(["unproven", expect.stringMatching(reason)]);
  });
});

describe("an honest test counts", () => {
  it.each([
    ["in Python", PYTHON, EXACT, 'want = "-4.2k"\n    assert shorten(-4_200) == want, "negative"'],
    [
      "in JavaScript",
      NODE,
      EXACT,
      'test("negative", () => {\n  for (const [n, want] of [\n    [-4200, "-4.2k"],\n  ]) assert.equal(shorten(n).toString(), want);\n});',
    ],
    ["in Perl", PERL, EXACT, 'is(Sizes::shorten(-4200), "-4.2k");'],
    ["in shell", SHELL, COMMAND, "bash sizes.sh -4000 | grep -qx -- -4k"],
    ["for a vague report", PERL, "負の数の表示がおかしい", 'is(Sizes::shorten(-7000), "-7k");'],
  ])("%s", async (_, project, report, test) => {
    expect(await outcomeOf(project, report, test)).toMatch(/^verified/);
  });

  it("with a narrow tolerance", { tags: "slow" }, async () => {
    const test = "assert abs(ratio(200, 10) - 20) < 1e-9";
    expect(await outcomeOf(PYTHON, NUMBER, test, { "sizes.py": ["a - b", "a / b"] })).toMatch(/^verified/);
  });

  it("for a crash, with data of its own", { tags: "slow" }, async () => {
    const fix: Edits = { "sizes.py": ['row["scale"]', 'row.get("scale", 1)'] };
    expect(await outcomeOf(PYTHON, CRASH, 'assert share(1, {"total": 2}) == 0.5', fix)).toMatch(/^verified/);
  });

  it("for a constant, beside an edit that it does not run", { tags: "slow" }, async () => {
    const text = String(PYTHON.files["sizes.py"]).replace('"k"', '"K"').replace("part / row", "float(part) / row");
    expect(await outcomeOf(PYTHON, VAGUE, 'assert shorten(2000) == "2K"', { "sizes.py": text })).toMatch(/^verified/);
  });
});

it.each(["MAX_ROW_COUNT exceeded", "login [secret withheld] refused"])(
  "finds the reported `%s` in a failure",
  async (message) => {
    const raised = message.replace("[secret withheld]", "hunter22");
    const project = { ...PYTHON, files: { "sizes.py": `def load():\n    raise ValueError("${raised}")\n` } };
    expect(await outcomeOf(project, `Loading fails.\n\nValueError: ${message}`, "assert load() == []", null)).toBe(
      "frozen",
    );
  },
);
