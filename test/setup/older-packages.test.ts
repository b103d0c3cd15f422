import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { type Files, git, repository, writeFiles } from "../support/project.ts";
import { npmRegistry } from "../support/registry.ts";
import { needs } from "../support/tools.ts";
import { diffOf, verifying } from "./support.ts";

needs("bwrap");

const calculator = (name: string, sign: string) => ({
  "calc.js": `const one = require("helper").${name}();\nexports.add = (a, b) => a ${sign} b * one;\n`,
});

/** Its last commit is from the time of `helper` 1, whose function version 9 has renamed. */
async function oldProject(files: Files) {
  const { url } = await npmRegistry("helper", {
    "1.0.0": "exports.unit = () => 1;",
    "9.0.0": "exports.one = () => 1;",
  });
  const root = repository({
    ...files,
    "calc.test.js":
      'const { add } = require("./calc.js");\nrequire("node:test")("adds", () => require("node:assert").equal(add(2, 3), 5));\n',
    "package.json": JSON.stringify({ dependencies: { helper: "*" } }),
    ".npmrc": `registry=${url}\n`,
  });
  const commit = git(root, "cat-file", "commit", "HEAD").replace(/> \d+ [+-]\d+/g, "> 1100000000 +0000");
  writeFiles(root, { ".git/dated": commit });
  git(root, "reset", "--quiet", git(root, "hash-object", "-w", "-t", "commit", ".git/dated").trim());
  return root;
}

test.each([
  ["the packages of its day, where it does not load with today's", calculator("unit", "-"), "unit", true],
  ["today's packages, where the patch is what makes it load", calculator("unit", "+"), "one", false],
])("old code gets %s", { tags: "slow" }, async (_, files, name, isDated) => {
  const root = await oldProject(files);
  const input = diffOf(root, calculator(name, "+"));
  const { result } = await darnIn(root).json(verifying(["--setup", "auto"], "node --test"), { input });

  expect(result.verdict).toBe("verified");
  expect(JSON.stringify(result.receipt).includes("--before=2004-11-10")).toBe(isDated);
});
