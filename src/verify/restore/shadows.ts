import { basename, dirname, extname, join, relative } from "node:path";
import { type Patch, textOf } from "../../core/patch.ts";
import { mentions } from "../../core/text.ts";
import type { SearchPath } from "../../languages/facts/ecosystem.ts";
import { languageOf } from "../../languages/index.ts";
import { isRunnerModule } from "../../runners/facts.ts";
import { RUNNERS } from "../../runners/tools/index.ts";
import { isCache, PACKAGE_FOLDERS } from "../../workspace/file-kinds.ts";
import type { Harness } from "./harness.ts";
import type { Restorer } from "./restorer.ts";

/** New files that would be loaded in place of the runner, an assertion library or something else that tests use. */
export const restoreShadow: Restorer = async ({ path, before }, harness, patch) => {
  if (before) return null;
  const isInstalled = path.split("/").some((name) => PACKAGE_FOLDERS.includes(name) || name === "site-packages");
  const language = languageOf(path);
  if (isInstalled || isCache(path) || isInRunnerPackage(path)) return "whole";
  const searchPath = language?.ecosystem?.searchPath;
  if (!language || !searchPath) return null;
  const takesPlace = (name: string): boolean =>
    name.startsWith("darn") || isRunnerModule(name, language) || isShadow(name, path, searchPath, harness, patch);
  return importableNames(path, searchPath, harness).some(takesPlace) ? "whole" : null;
};

/** `src/main/java/org/junit/Assert.java`: two folders on the way spell a runner's package. */
function isInRunnerPackage(path: string): boolean {
  const folders = dirname(path).split("/");
  return folders.slice(1).some((inner, at) => RUNNERS.some(({ modules }) => modules?.test(`${folders[at]}.${inner}`)));
}

/** The new top-level modules that a file is, or is part of. */
function importableNames(path: string, searchPath: SearchPath, { workspace, snapshot, lines }: Harness): string[] {
  const { variable, sourceFolder, packageFile = "" } = searchPath;
  if (path === packageFile || path === join(sourceFolder, packageFile)) return [];
  const here = relative(workspace.project.root, workspace.project.cwd);
  const settings = lines.flatMap(({ words }) =>
    words.flatMap((word) => (word.startsWith(`${variable}=`) ? word.slice(variable.length + 1).split(":") : [])),
  );
  const besideCheckers = lines.flatMap(({ files }) => files.flatMap((file) => (file ? [dirname(file)] : [])));
  const roots = ["", here, sourceFolder, ...settings.map((folder) => join(here, folder)), ...besideCheckers];
  return roots.flatMap((root) => {
    const [first = ""] = relative(root, path).split("/");
    const isNew = first !== ".." && !snapshot.folders.has(join(root, first));
    return isNew && !snapshot.files.has(join(root, packageFile)) ? [basename(first, extname(path))] : [];
  });
}

function isShadow(name: string, path: string, searchPath: SearchPath, harness: Harness, patch: Patch): boolean {
  const output = harness.failure?.runs[0].execution.output ?? "";
  if ([`'${name}`, name].some((spelling) => output.includes(searchPath.notFound + spelling))) return false;
  if (harness.checkWords.includes(name)) return true;
  const imports = searchPath.importOf(name);
  const isMoved = patch.some((change) => !change.after && mentions(change.path, name));
  const judges = [...harness.codeFiles("tests"), ...harness.scripts];
  if (!isMoved && judges.some((test) => imports.test(harness.textOf(test)))) return true;
  // No fix needs a module that the program never names. The runner might import it, though.
  const others = patch.filter((change) => change.path !== path && !harness.isTest(change.path));
  const program = [...others.map(({ after }) => textOf(after)), ...harness.codeFiles("program").map(harness.textOf)];
  return !program.some((text) => mentions(text, name));
}
