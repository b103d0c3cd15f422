import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { repository, writeFiles } from "../support/project.ts";
import { npmRegistry } from "../support/registry.ts";
import { patch, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { CALCULATOR, diffOf, MENDED, verifying } from "./support.ts";

needs("bwrap");
const SLOW = { tags: "slow" };

const checkOf = (module: string) => `require("node:assert").equal(require("${module}").add(2, 3), 5);\n`;

test(
  "a member of a workspace that is built at install time is built again from the code under test",
  SLOW,
  async () => {
    const root = repository({
      "package.json": JSON.stringify({ workspaces: ["calc"] }),
      "calc/package.json": JSON.stringify({
        name: "calc",
        main: "dist/calc.js",
        scripts: { prepare: "mkdir -p dist && cp calc.js dist/" },
      }),
      "calc/calc.js": CALCULATOR["calc.js"],
      "check.js": checkOf("calc"),
      ".gitignore": "dist\n",
    });
    const [darn, mended] = [darnIn(root), { "calc/calc.js": MENDED["calc.js"] }];
    const { result } = await darn.json(verifying(["--setup", "auto"]), { input: diffOf(root, mended) });
    expect(result.verdict).toBe("verified");

    writeFiles(root, mended);
    const later = await darn.json(["fix", "--model", "none", "--setup", "auto", "--", "node", "check.js"]);
    expect([later.result.verdict, later.stderr.includes("Setting up")]).toEqual(["not-reproduced", false]);
  },
);

test("code that a set-up copies among the packages is installed again when it changes", SLOW, async () => {
  const root = repository({ "lib/calc.js": CALCULATOR["calc.js"], "check.js": checkOf("lib/calc.js") });
  const [darn, mended] = [darnIn(root), { "lib/calc.js": MENDED["calc.js"] }];
  const setup = ["--setup", "mkdir node_modules && cp -r lib node_modules/"];
  expect((await darn.json(verifying(setup), { input: diffOf(root, mended) })).result.verdict).toBe("verified");

  writeFiles(root, mended);
  expect((await darn.json(["fix", "--model", "none", ...setup, "--", "node", "check.js"])).result.verdict).toBe(
    "not-reproduced",
  );
});

/** Version 1 of `adder` has the bug, and version 2 has not. */
async function projectOnAdder() {
  const { url } = await npmRegistry("adder", { "1.0.0": CALCULATOR["calc.js"], "2.0.0": MENDED["calc.js"] });
  const manifest = (version: string) => ({ "package.json": `{ "dependencies": { "adder": "${version}" } }\n` });
  const root = repository({ ...manifest("1.0.0"), ".npmrc": `registry=${url}\n`, "check.js": checkOf("adder") });
  return { root, darn: darnIn(root), manifest };
}

test("a patch is judged with the packages that it names, and they are kept from the next run", SLOW, async () => {
  const { root, darn, manifest } = await projectOnAdder();
  const judge = async (version: string) =>
    (await darn.json(verifying(["--setup", "auto"]), { input: diffOf(root, manifest(version)) })).result;

  expect(await judge("2.0.0")).toMatchObject({ verdict: "verified" });
  const { verdict, checks } = await judge("3.0.0");
  expect([verdict, checks[1]?.ok, checks[0]?.detail]).toEqual([
    "not-fixed",
    true,
    expect.stringContaining("adder@3.0.0"),
  ]);
});

test("what a model's patch names is installed only with approval", SLOW, async () => {
  const { darn } = await projectOnAdder();
  const fix = async (...flags: string[]) => {
    const args = ["--setup", "auto", "--max-attempts", "1", "--no-review", "--skip-behaviour", ...flags];
    const script = [patch("package.json", "1.0.0", "2.0.0"), submit()];
    return (await darn.fixWith(script, [...args, "--", "node", "check.js"])).result;
  };

  const refused = await fix();
  expect([refused.verdict, refused.checks[0]?.detail]).toEqual([
    "not-fixed",
    expect.stringContaining("--approve install"),
  ]);
  expect((await fix("--approve", "install")).verdict).toBe("verified");
});

test("without a set-up, a patch that names other packages than were run is unproven", SLOW, async () => {
  const root = repository({ ...CALCULATOR, "check.js": checkOf("./calc.js"), "package.json": "{}\n" });
  const input = diffOf(root, { ...MENDED, "package.json": '{ "dependencies": { "adder": "9" } }\n' });
  const { result } = await darnIn(root).json(verifying([]), { input });
  expect(result).toMatchObject({ verdict: "unproven", reason: expect.stringContaining("--setup auto") });
});
