import { type Command, InvalidArgumentError } from "commander";
import { countOf } from "../../core/text.ts";
import { DAY } from "../../core/time.ts";
import type { CliInvocation } from "../invocation.ts";

type Pruned = {
  runs: string[];
  workspaces: string[];
  installations: string[];
  trees: string[];
  problems: string[];
  isDeleted: boolean;
};

const MAX_DAYS = 36_500;

export function addPrune(program: Command, { terminal }: CliInvocation): void {
  program
    .command("prune")
    .description("delete old runs for good, with their patches and receipts, and unused installations")
    .requiredOption("--older-than <DAYS>", "runs in which nothing has happened for this long", days)
    .option("--dry-run", "delete nothing")
    .action(async ({ olderThan, dryRun = false }: { olderThan: number; dryRun?: boolean }) => {
      const { describeLeftover, Home } = await import("../../run/home.ts");
      const { withJournal } = await import("../../run/journal.ts");
      const { pruneRuns } = await import("../../run/prune.ts");
      const { removeInstallations, staleInstallations } = await import("../../setup/cache.ts");
      const time = Date.now() - olderThan * DAY;
      const home = new Home(terminal.env);
      const abandoned = home.abandonedWork();
      const left = dryRun ? [] : home.removeAbandonedWork();
      const workspaces = abandoned.filter((folder) => !left.some(({ path }) => path === folder));
      const installations = staleInstallations(home.cacheDir, time);
      if (!dryRun) removeInstallations(installations);
      const { pruneKeptTrees } = await import("../../workspace/kept-trees.ts");
      const trees = pruneKeptTrees(home.cacheDir, dryRun);
      const runs = await withJournal(terminal, async (journal) => {
        if (dryRun) return journal.idleSince(time);
        const ids = await pruneRuns(journal, home, time);
        if (ids.length > 0) await journal.compact();
        return ids;
      });
      terminal.print(
        { runs, workspaces, installations, trees, problems: left.map(describeLeftover), isDeleted: !dryRun },
        presentPruned,
      );
    });
}

function days(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_DAYS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number of days, up to ${MAX_DAYS}.`);
}

function presentPruned({ runs, workspaces, installations, trees, problems, isDeleted }: Pruned): string {
  const verb = isDeleted ? "Deleted" : "This would delete";
  return [
    runs.length === 0 ? "No run is that old." : `${verb} ${countOf(runs.length, "run")}.`,
    ...(workspaces.length === 0 ? [] : [`${verb} ${countOf(workspaces.length, "abandoned workspace")}.`]),
    ...(installations.length === 0 ? [] : [`${verb} ${countOf(installations.length, "installation")} of packages.`]),
    ...(trees.length === 0 ? [] : [`${verb} ${countOf(trees.length, "kept tree")} of large projects.`]),
    ...problems,
  ].join("\n");
}
