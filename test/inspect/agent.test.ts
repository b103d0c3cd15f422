/** @module-tag slow */
import { describe, expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { repository, tempFolder, writeFiles } from "../support/project.ts";
import { needs, PATH_WITH_EXTRAS } from "../support/tools.ts";

needs("bwrap", "python");

const FILES = {
  "greet.py": 'import os\n\n\ndef greet(name: str) -> str:\n    return "Bye"\n',
  "test_greet.py":
    'import unittest\n\nfrom greet import greet\n\n\nclass T(unittest.TestCase):\n    def test_greet(self):\n        self.assertEqual(greet("Al"), "Hello, Al")\n',
};
const LINTED = { ...FILES, "ruff.toml": 'lint.select = ["F"]\n' };
const CHECK = ["--", "python3", "-m", "unittest"];
const SUBMIT = { tool: "submit", args: { summary: "It said goodbye." } };
const edit = (old: string, replacement: string) => ({
  tool: "patch_file",
  args: { path: "greet.py", old, new: replacement },
});
const UNTIDY_FIX = edit('    return "Bye"', '    unused = 1\n    return f"Hello, {name}"');

describe("in a project that uses Ruff", () => {
  needs("ruff");

  test("a fix that adds a finding is sent back, and accepted without it", async () => {
    const checks = [{ tool: "check_code" }, { tool: "check_code", args: { path: "greet.py" } }];
    const script = [[UNTIDY_FIX, ...checks], SUBMIT, [edit("    unused = 1\n", ""), SUBMIT]];
    const { result, server } = await darnIn(repository(LINTED)).fixWith(script, CHECK);
    const [, added, all] = server.requests[1].results;

    expect(added).toMatch(/^Ruff:\ngreet.py:5: .*\[F841\]$/);
    expect(all).toMatch(/F401.*\n.*F841/);
    expect(server.requests[2].latest).toMatch(/Rejected: .*static checks.*\ngreet.py:5: /);
    expect(result.verdict).toBe("verified");
    expect(result.patch).not.toContain("unused");
    expect(result.checks).toContainEqual({ name: "static-checks", ok: true, detail: expect.stringContaining("Ruff") });

    const { system, body } = server.requests[0];
    expect(JSON.stringify([system, body.tools]).length / 4).toBeLessThan(2000);
  });

  test("the same fix passes with --allow-new-findings, and under darn verify", async () => {
    const darn = darnIn(repository(LINTED));
    const { result } = await darn.fixWith([[UNTIDY_FIX, SUBMIT]], ["--allow-new-findings", ...CHECK]);
    expect(result).toMatchObject({ verdict: "verified", patch: expect.stringContaining("unused") });

    const folder = tempFolder();
    writeFiles(folder, { "fix.diff": result.patch });
    expect((await darn.run(["verify", "--patch", `${folder}/fix.diff`, ...CHECK])).status).toBe(0);
  });
});

describe("with Pyright", () => {
  needs("pyright");

  test("the model can look code up, and hears at once what its edit broke", async () => {
    const lookup = { tool: "lookup_code", args: { find: "hover", symbol: "greet", path: "test_greet.py" } };
    const script = [[lookup, edit('"Bye"', "nmae")], { tool: "give_up", args: { reason: "Enough." } }];
    const env = { PATH: PATH_WITH_EXTRAS };
    const { server } = await darnIn(repository(FILES)).fixWith(script, ["--command-timeout", "200", ...CHECK], { env });
    const [hover, edited] = server.requests[1].results;

    expect(hover).toMatch(/^\(function\) def greet\(name: str\) -> str/);
    expect(edited).toMatch(/added problems:\ngreet.py:5: "nmae" is not defined \[reportUndefinedVariable\]$/);
    expect(server.requests[0].tools.map(({ name }) => name)).not.toContain("check_code");
  });
});
