import { succeeded } from "../../../core/execution.ts";
import { overlayPatch } from "../../../core/patch.ts";

import { branchDecidedBy, quote } from "../nodes.ts";
import type { Sign } from "../rule.ts";
import { originalValues, type Suspect, suspectsOf } from "../suspects.ts";
import { isSpecific, tokensIn } from "../values.ts";
import { type Laboratory, spliced } from "./experiment.ts";

const MAX_TRIALS = 2;
/** For each language, what to put after a condition so that the program crashes wherever it is false. */
const OR_CRASH: Record<string, string> = {
  python: "or 1 / 0",
  javascript: "|| JSON.parse('')",
  typescript: "|| JSON.parse('')",
  go: "|| func() bool { panic(0) }()",
  rust: "|| panic!()",
  java: '|| Integer.parseInt("") > 0',
};

/**
 * Makes a new condition hold for every input. If the tests for which it was false still pass, the condition does
 * nothing but keep the change away from other inputs than the failing test's.
 */
export async function needlessCondition(laboratory: Laboratory): Promise<Sign[]> {
  const signs: Sign[] = [];
  for (const pin of suspectsOf(laboratory)
    .filter((suspect) => isArbitrary(suspect, laboratory))
    .slice(0, MAX_TRIALS)) {
    const { side, node } = pin;
    const orCrash = OR_CRASH[side.language.name];
    if (!orCrash || !(await passesWith("1 == 1", pin, laboratory))) continue;
    // With no test on its other side, every condition would look needless.
    if (await passesWith(`(${node.text} ${orCrash})`, pin, laboratory)) continue;
    signs.push({
      side,
      node,
      reason: `${quote(node)} only confines the change to inputs like the failing test's: with that condition always true, the check still passes.`,
    });
  }
  return signs;
}

async function passesWith(text: string, { side, node }: Suspect, laboratory: Laboratory): Promise<boolean> {
  const { workspace, failure, patch, limits } = laboratory;
  const change = spliced(workspace, side, [{ start: node.startIndex, end: node.endIndex, text }]);
  const altered = overlayPatch(overlayPatch(patch, failure.check.files), [change]);
  const { timeoutSeconds } = limits;
  return succeeded(
    await workspace.withFreshCopy(altered, (copy) => copy.run(failure.check.command, { timeoutSeconds })),
  );
}

/** A number, or a piece of the test's text, that neither the old code nor the guarded code has any use for. */
function isArbitrary({ form, node, values }: Suspect, { edits, clues }: Laboratory): boolean {
  const branch = branchDecidedBy(node);
  if (form !== "test" || !branch) return false;
  const context = [...branch.taken.map(({ text }) => text), ...edits.map(({ before }) => before.text)]
    .join("\n")
    .toLowerCase();
  const texts = [...clues.values].filter((value) => typeof value === "string").map((text) => text.toLowerCase());
  return values
    .filter(isSpecific)
    .some((value) =>
      typeof value === "number"
        ? !originalValues(edits).has(value)
        : tokensIn(value.toLowerCase()).some(
            (word) => word.length > 2 && !context.includes(word) && texts.some((text) => text.includes(word)),
          ),
    );
}
