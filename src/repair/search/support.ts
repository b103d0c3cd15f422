import type { Coverage } from "../../core/diagnosis.ts";
import type { Support } from "../../core/judgement.ts";
import { lineOf } from "../../syntax/tree.ts";
import type { WrittenEdit } from "./changes.ts";
import type { KnownBug } from "./options.ts";
import { textOfFailingTests } from "./places.ts";
import { WHOLE_COMMAND } from "./trials/trial.ts";

const ASSERTION = /^(?!.*\b(import|require)\b).*(\bassert|\bexpect\().*$/gm;
/** What is expected must be such a value. As an argument, as in `parse(text, { strict: true })`, it says nothing. */
const YES_OR_NO = [
  /\b(true|false|None|null|undefined)(, *(["'`]).*\3)?\)?;?$/i,
  /assert(True|False|Is(Not)?None)|toBe(Truthy|Falsy|Null|Undefined)|equals?\((true|false|None|null),/i,
  /\bassert (not )?[\w.]+\([^=<>]*\)$|\bassert(\.ok)?\(!?[\w.]+\([^=<>]*\)\);?$/,
];

export function expectsYesOrNo(assertion: string): boolean {
  return YES_OR_NO.some((form) => form.test(assertion.trimEnd()));
}

/** What the tests say for a hit's changes. Null where it has none that were guessed. */
export function supportOf(
  changes: readonly WrittenEdit[],
  passed: readonly string[],
  coverage: Coverage | null,
  evidence: KnownBug,
): Omit<Support, "tries" | "weakness"> | null {
  const before = changes[0]?.step.passedBefore;
  if (!before) return null;
  const known = new Set([...before, WHOLE_COMMAND]);
  const mended = Math.max(1, passed.filter((test) => !known.has(test)).length);
  const { script } = evidence.failure.check;
  const text = script ? evidence.workspace.snapshot.text(script) : textOfFailingTests(evidence);
  const assertions = text?.match(ASSERTION) ?? [];
  const running = Math.min(...changes.map((change) => countRunning(change, coverage ?? [])));
  return {
    mended,
    // A test that the change mends has run it, even where no probe saw that.
    others: Math.max(0, running - mended),
    didAnyPass: before.length > 0,
    yesOrNoShare: assertions.filter(expectsYesOrNo).length / Math.max(1, assertions.length),
  };
}

function countRunning({ source, node }: WrittenEdit, coverage: Coverage): number {
  const [first, last] = [lineOf(node), node.endPosition.row + 1];
  return coverage.filter((places) =>
    places.some(({ file, line }) => file === source.path && first <= line && line <= last),
  ).length;
}
