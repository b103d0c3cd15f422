import { type Files, git, writeFiles } from "../support/project.ts";

/** `add` subtracts, and its check needs the package `helper`. */
export const CALCULATOR = {
  "calc.js": "exports.add = (a, b) => a - b;\n",
  "check.js": 'require("helper");\nrequire("node:assert").equal(require("./calc.js").add(2, 3), 5);\n',
};
export const MENDED = { "calc.js": "exports.add = (a, b) => a + b;\n" };
export const MAKE_HELPER = "mkdir -p node_modules/helper && touch node_modules/helper/index.js";

export function diffOf(root: string, files: Files) {
  writeFiles(root, files);
  git(root, "add", "--all");
  const diff = git(root, "diff", "--cached");
  git(root, "reset", "--quiet", "--hard");
  return diff;
}

/** The arguments of a `darn verify` that reads its patch from standard input. */
export function verifying(flags: readonly string[], check = "node check.js") {
  return ["verify", "--patch", "-", "--skip-behaviour", ...flags, "--", ...check.split(" ")];
}
