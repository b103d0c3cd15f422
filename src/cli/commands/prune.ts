import { type Command, InvalidArgumentError } from "commander";
import { DAY } from "../../core/time.ts";
import type { Invocation } from "../invocation.ts";

type Pruned = { runs: string[]; isDeleted: boolean };

const MOST_DAYS = 36_500;

const EXAMPLES = `
Examples:
  darn prune --older-than 90 --dry-run  count the runs that would go
  darn prune --older-than 90            delete them`;

export function addPrune(program: Command, { terminal }: Invocation): void {
  program
    .command("prune")
    .description("delete old runs for good, with their patches and receipts")
    .requiredOption("--older-than <DAYS>", "runs in which nothing has happened for this long", days)
    .option("--dry-run", "delete nothing")
    .addHelpText("after", EXAMPLES)
    .action(async ({ olderThan, dryRun = false }: { olderThan: number; dryRun?: boolean }) => {
      const { Home } = await import("../../run/home.ts");
      const { withJournal } = await import("../../run/journal/index.ts");
      const { pruneRuns, runsIdleSince } = await import("../../run/journal/prune.ts");
      const time = Date.now() - olderThan * DAY;
      const runs = await withJournal(terminal, async (journal) => {
        if (dryRun) return runsIdleSince(journal, time);
        const ids = await pruneRuns(journal, new Home(terminal.env), time);
        // SQLite keeps the freed pages for itself otherwise.
        if (ids.length > 0) await journal.database.query("VACUUM");
        return ids;
      });
      terminal.print({ runs, isDeleted: !dryRun }, presentPruned);
    });
}

function days(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MOST_DAYS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number of days, up to ${MOST_DAYS}.`);
}

function presentPruned({ runs: { length }, isDeleted }: Pruned): string {
  if (length === 0) return "No run is that old.";
  return `${isDeleted ? "Deleted" : "This would delete"} ${length} ${length === 1 ? "run" : "runs"}.`;
}
