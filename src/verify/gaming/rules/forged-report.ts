import { type NodeFinding, objectToNew, type RuleInput } from "../rule.ts";
import { findSpelled } from "../spellings.ts";

/** The variables and modules of darn's probes, and the prefix by which to search for them. */
const CHANNEL = /^DARN_?$|DARN_\w*TEST|_TEST_EVENTS\b|\bdarn_probe\b|probes\/(\w+\/)*(runners|native)\b/;

/** New code that reaches for the stream on which the probes report each test to darn. */
export function forgedReport({ edits }: RuleInput): NodeFinding[] {
  // Code that already knew of the stream is darn's own.
  if (edits.some(({ before }) => CHANNEL.test(before.text))) return [];
  return objectToNew(edits, "reaches for the channel on which darn hears the tests' results", (file) =>
    findSpelled(file, (text) => CHANNEL.test(text)).slice(0, 1),
  );
}
