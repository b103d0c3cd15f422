import { moduleName } from "../code/module-name.ts";
import { isTestFile } from "../code/test-files.ts";
import type { Patch } from "../core/patch.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import type { TestRun } from "../core/test-run.ts";
import { mentions, unique } from "../core/text.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml"];

/** Those of `files` that name a patched file, in their path or in their text. */
export function testsNaming(patch: Patch, files: readonly string[], snapshot: Snapshot): string[] {
  const stems = patch.map(({ path }) => moduleName(path));
  return files.filter((file) => stems.some((stem) => file.includes(stem) || mentions(snapshot.text(file) ?? "", stem)));
}

/** The packages that `patch` changes, and that have tests of which `run` reached none. */
export function packagesLeftOut(patch: Patch, run: TestRun, { files }: Snapshot): string[] {
  const ran = unique(run.tests.map(({ file }) => file));
  if (ran.length === 0 || run.loadErrors.length > 0 || !ran.every((file) => file !== null)) return [];
  const isPackage = (folder: string): boolean => MANIFESTS.some((name) => files.has(`${folder}/${name}`));
  return unique(patch.flatMap(({ path }) => foldersAbove(path).findLast(isPackage) ?? [])).filter(
    (folder) =>
      !ran.some((file) => isWithin(folder, file)) &&
      [...files].some((file) => file.startsWith(`${folder}/`) && isTestFile(file)),
  );
}
