import { asOnTerminal } from "../../syntax/traces/unwrap.ts";

/** GitLab's runner follows the time with a stream's number, and with `+` where a line goes on from the last. */
const STAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z (?:[\da-f]{2}[OE][ +])?/gm;
const SECTION_MARK = /^section_(?:start|end):\d+:.*\n?/gm;

/** A job's log without what its runner put in, which would take up much of a report's room. */
export function withoutRunnerMarks(log: string): string {
  return asOnTerminal(log).replace(STAMP, "").replace(SECTION_MARK, "");
}
