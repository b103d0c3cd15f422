import { basename, dirname } from "node:path";
import type { Linter } from "../languages/facts/tools.ts";
import { allFacts } from "../languages/index.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findTool, foldersUpFrom } from "./find-tool.ts";
import { Sources } from "./sources.ts";

export const LINTERS = allFacts(({ tools }) => tools?.linters);

/** A linter that one folder of the project has set up, and that is installed. */
export type LinterSetup = { linter: Linter; folder: string; config: string; program: string };

/** From the project as it was, so that a patch cannot drop a check by deleting its configuration. */
export function findSetups(workspace: Workspace): LinterSetup[] {
  const original = new Sources(workspace.snapshot, []);
  const names = new Set(LINTERS.flatMap(({ configs }) => Object.keys(configs)));
  const candidates = [...workspace.snapshot.files].filter((path) => names.has(basename(path)));
  return LINTERS.flatMap((linter) =>
    candidates.flatMap((path) => {
      const [folder, mark] = [dirname(path), linter.configs[basename(path)]];
      const config = mark ? original.text(path) : null;
      if (config === null || !mark?.test(config)) return [];
      const program = findTool(workspace, linter.program, folder);
      return program ? [{ linter, folder, config, program }] : [];
    }),
  );
}

/** Gives each file to the nearest setup of every linter that reads its kind. */
export function filesBySetup(setups: readonly LinterSetup[], paths: readonly string[]): Map<LinterSetup, string[]> {
  const shares = new Map<LinterSetup, string[]>();
  for (const path of paths) {
    for (const linter of LINTERS.filter(({ files }) => files.test(path))) {
      const [nearest] = foldersUpFrom(dirname(path)).flatMap((folder) =>
        setups.filter((setup) => setup.linter === linter && setup.folder === folder),
      );
      if (nearest) shares.set(nearest, [...(shares.get(nearest) ?? []), path]);
    }
  }
  return shares;
}
