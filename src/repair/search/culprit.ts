import { parsePatch } from "diff";
import type { Culprit } from "../../core/diagnosis.ts";
import { between, type Edit, replace } from "../../syntax/edit.ts";
import type { Source } from "../../syntax/source.ts";

const COST = 2;

/** Undoes each run of changed lines of the commit that broke the check, wherever it still stands as it was left. */
export function* undoCulpritHunks({ commit, diff }: Culprit, { path, text }: Source): Iterable<Edit> {
  const hunks = parsePatch(diff).flatMap((file) => (file.newFileName === `b/${path}` ? file.hunks : []));
  for (const { lines } of hunks) {
    const marks = lines.map((line) => line[0]).join("");
    // Each run is found with a line of context on either side, which also places a run that only removed lines.
    const runs = [...marks.matchAll(/[-+]+/g)].map(({ index, 0: run }) =>
      lines.slice(Math.max(0, index - 1), index + run.length + 1),
    );
    for (const run of [...runs, lines]) {
      const side = (marks: string): string =>
        run.flatMap((line) => (marks.includes(line[0] ?? "") ? line.slice(1) : [])).join("\n");
      const [now, then] = [side(" +"), side(" -")];
      const at = text.indexOf(now);
      if (at === -1 || at !== text.lastIndexOf(now)) continue;
      yield {
        ...replace(between(at, at + now.length), then, COST),
        mistake: `a change made in commit ${commit.slice(0, 7)}`,
      };
    }
  }
}
