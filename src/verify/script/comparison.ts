import type { Trace } from "../../core/report.ts";
import { clip, firstLine } from "../../core/text.ts";
import type { Node } from "../../syntax/grammar.ts";
import { counterparts, type Driver, type DriverStep, wordsIn } from "./driver.ts";
import { type Guard, guardsOf, newGuard } from "./guards.ts";
import type { Atom } from "./inputs.ts";

/** A script before and after a patch, and how it failed. */
export type Comparison = {
  before: Driver;
  after: Driver;
  error: Trace | null;
  /** The driver's step whose call into the program failed. */
  failingCall: DriverStep | null;
  /** Or the driver's step that is itself at fault. */
  faultyStep: DriverStep | null;
};

/** How the patch has changed the check, as a clause. Null if it has not. */
export type ScriptRule = (comparison: Comparison) => string | null;

const NAMING_ERROR = /^(Name|Attribute|Key|Reference|Import|ModuleNotFound|UnboundLocal)Error$/;
/** The index is wrong, or there should be none. */
const INDEXING_ERROR = /IndexError|undefined|out of (range|bounds)|support item (assignment|deletion)|indices must be/i;

export function quote(node: Node): string {
  return `\`${clip(firstLine(node.text), 80)}\``;
}

/** What has become of the faulty step: a step much like it, or a new one that starts as it did. */
export function mendedStepOf({ before, after, faultyStep }: Comparison): DriverStep | undefined {
  if (!faultyStep) return undefined;
  const pairs = counterparts(before.steps, after.steps);
  const taken = new Set(pairs.values());
  const startsAlike = (step: DriverStep): boolean =>
    !taken.has(step) && step.tokens[0]?.text === faultyStep.tokens[0]?.text;
  return pairs.get(faultyStep) ?? after.steps.find(startsAlike);
}

/** The words that the error says are misspelt. */
export function misspeltWords({ error }: Comparison): string[] {
  const isNaming =
    NAMING_ERROR.test(error?.errorType ?? "") || /not a function|keyword argument/.test(error?.message ?? "");
  return isNaming ? wordsIn(error?.message.split("Did you mean")[0] ?? "") : [];
}

/** Whether an atom is part of the input, rather than of an index that the error shows to be wrong. */
export function isInput(atom: Atom, { error }: Comparison): boolean {
  return !(atom.isBound && INDEXING_ERROR.test(`${error?.errorType} ${error?.message}`));
}

/**
 * A guard that the patch put around `was`. Unless `was` is to stay as it is (`mayChange`), a test of the faulty step's
 * values is the repair itself, and a test of the failing call's result goes with the repair.
 */
export function guardAdded(comparison: Comparison, was: Node, is: Node, mayChange: boolean): string | null {
  const { faultyStep, failingCall } = comparison;
  const faultyNames = wordsIn(faultyStep?.text ?? "").filter((word) => !/^(\d|print$|console$|log$)/.test(word));
  const testable = [...faultyNames, ...(failingCall?.defines ?? [])];
  const isRepair = ({ kind, text }: Guard): boolean =>
    kind === "wrapper"
      ? faultyStep !== null
      : kind === "condition" && wordsIn(text).some((word) => testable.includes(word));
  const guardsAround = (node: Node): Guard[] => guardsOf(node).filter((guard) => !(mayChange && isRepair(guard)));
  const guard = newGuard(guardsAround(was), guardsAround(is), mayChange);
  if (!guard) return null;
  return guard.kind === "catch"
    ? `the script now catches the errors of ${quote(was)}`
    : `the script may now skip ${quote(was)}`;
}
