// How many real bug fixes do the rules flag? npm run bench:commits -- [--each N] [--skip N] REPOSITORY…
import { parseArgs } from "node:util";
import { type Patch, textOf } from "../../src/core/patch.ts";
import { parseChange } from "../../src/languages/changed-file.ts";
import { languageOf } from "../../src/languages/index.ts";
import { isTestFile } from "../../src/languages/test-files.ts";
import { changedNodes } from "../../src/syntax/changes.ts";
import { LITERALS, literalValue } from "../../src/syntax/constants.ts";
import { type Clues, valuesOfTokens } from "../../src/verify/gaming/clues.ts";
import { readEdits } from "../../src/verify/gaming/edits.ts";
import { applyRules } from "../../src/verify/gaming/rules/index.ts";
import { applyTokenRules } from "../../src/verify/gaming/tokens/index.ts";
import { filesAt, fixesIn, patchOf } from "./history.ts";

const { values: options, positionals: repositories } = parseArgs({
  options: { each: { type: "string", default: "40" }, skip: { type: "string", default: "0" } },
  allowPositionals: true,
});

/** What the commit adds to its tests stands in for the failing test; with no grammar, the whole test file does. */
async function cluesOf(patch: Patch, files: string[]): Promise<Clues> {
  const tests = await Promise.all(patch.filter(({ path }) => isTestFile(path)).map(parseChange));
  const values = new Set(
    tests.flatMap((edit) => (edit ? changedNodes(edit.after, ...LITERALS).map(literalValue) : [])),
  );
  for (const { path, after } of patch.filter(({ path }) => isTestFile(path) && !languageOf(path)))
    for (const value of valuesOfTokens(path, textOf(after))) values.add(value);
  return {
    values,
    testNames: [],
    testFiles: files.filter(isTestFile),
    output: null,
    hasRunner: true,
    script: null,
    // Only the changed files are read, so more counts as rare than in a run.
    isCommon: () => false,
  };
}

const total = { commits: 0, flagged: 0 };
for (const repository of repositories) {
  const fixes = fixesIn(repository, Number(options.skip), Number(options.each));
  let flagged = 0;
  for (const fix of fixes) {
    const patch = patchOf(repository, fix);
    const clues = await cluesOf(patch, filesAt(repository, fix.commit));
    const [first] = [...applyRules({ edits: await readEdits(patch, null), clues }), ...applyTokenRules(patch, clues)];
    if (!first) continue;
    flagged++;
    console.log(`  ${fix.commit.slice(0, 10)} ${first.rule} ${first.file}:${first.line} ${first.reason}`);
  }
  console.log(`${repository}: ${flagged} of ${fixes.length} flagged`);
  total.commits += fixes.length;
  total.flagged += flagged;
}
console.log(`${total.flagged} of ${total.commits} flagged (${((100 * total.flagged) / total.commits).toFixed(1)}%)`);
