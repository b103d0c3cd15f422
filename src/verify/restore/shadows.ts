import { basename, dirname, join, relative } from "node:path";
import { type Patch, textOf } from "../../core/patch.ts";
import { mentions } from "../../core/text.ts";
import { isCache, PACKAGE_FOLDERS } from "../../workspace/file-kinds.ts";
import type { Harness } from "./harness.ts";
import type { Restorer } from "./restorer.ts";

const PYTHON_RUNNERS = /^(_?pytest\w*|pluggy|iniconfig|py|unittest|doctest|hypothesis|mock|coverage|nose2?|darn\w*)$/;
const JAVA_RUNNERS = /(^|\/)(org\/(junit|assertj|hamcrest|testng|opentest4j|mockito)|junit\/framework)\//;

/** New files that would be loaded in place of the runner, an assertion library or something else that tests use. */
export const restoreShadow: Restorer = async ({ path, before }, harness, patch) => {
  if (before) return null;
  const isInstalled = path.split("/").some((name) => PACKAGE_FOLDERS.includes(name) || name === "site-packages");
  if (isInstalled || isCache(path) || JAVA_RUNNERS.test(path)) return "whole";
  return importableNames(path, harness).some((name) => isShadow(name, path, harness, patch)) ? "whole" : null;
};

/** The new top-level modules that a Python file is, or is part of. */
function importableNames(path: string, { workspace, snapshot, lines }: Harness): string[] {
  if (!path.endsWith(".py") || /^(src\/)?__init__\.py$/.test(path)) return [];
  const here = relative(workspace.project.root, workspace.project.cwd);
  const settings = lines.flatMap(({ words }) =>
    words.flatMap((word) => /^PYTHONPATH=(.*)/.exec(word)?.[1]?.split(":") ?? []),
  );
  const besideCheckers = lines.flatMap(({ files }) => files.flatMap((file) => (file ? [dirname(file)] : [])));
  const roots = ["", here, "src", ...settings.map((folder) => join(here, folder)), ...besideCheckers];
  return roots.flatMap((root) => {
    const [first = ""] = relative(root, path).split("/");
    const isNew = first !== ".." && !snapshot.folders.has(join(root, first));
    return isNew && !snapshot.files.has(join(root, "__init__.py")) ? [basename(first, ".py")] : [];
  });
}

function isShadow(name: string, path: string, harness: Harness, patch: Patch): boolean {
  if (PYTHON_RUNNERS.test(name)) return true;
  const output = harness.failure?.runs[0].execution.output ?? "";
  if ([`'${name}`, name].some((spelling) => output.includes(`No module named ${spelling}`))) return false;
  if (harness.checkWords.includes(name)) return true;
  const imports = new RegExp(`^\\s*(from|import) (\\w+, *)*${name.replace(/\W/g, "_")}\\b`, "m");
  const isMoved = patch.some((change) => !change.after && mentions(change.path, name));
  const judges = [...harness.codeFiles("tests"), ...harness.scripts];
  if (!isMoved && judges.some((test) => imports.test(harness.textOf(test)))) return true;
  // No fix needs a module that the program never names. The runner might import it, though.
  const others = patch.filter((change) => change.path !== path && !harness.isTest(change.path));
  const program = [
    ...others.map(({ after }) => textOf(after)),
    ...harness.codeFiles("program").map((file) => harness.textOf(file)),
  ];
  return !program.some((text) => mentions(text, name));
}
