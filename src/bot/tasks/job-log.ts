import { lastLines } from "../../core/text.ts";
import type { FailedJob } from "../../forges/forge.ts";
import { asOnTerminal } from "../../syntax/traces/unwrap.ts";

/** Runners print a good deal after the step that failed. */
const LINES_READ = 80;

const FAULTS: Record<string, RegExp> = {
  "the runner was lost":
    /runner has received a shutdown signal|lost communication with the server|Job failed \(system failure\)|The operation was canceled/,
  "the disk was full": /No space left on device|ENOSPC: no space/,
  "the job was killed, most likely for its memory": /OOMKilled|exit (code|status) 137/,
  "a container could not be started":
    /Cannot connect to the Docker daemon|toomanyrequests|pull access denied|[Ff]ailed to pull image|manifest unknown/,
  "the network or a registry failed":
    /Could not resolve host|Temporary failure (in name resolution|resolving)|EAI_AGAIN|npm (ERR!|error) (network|code E(5\d\d|429|CONNRESET|TIMEDOUT))|TLS handshake timeout|Could not transfer artifact|ReadTimeoutError: HTTPSConnectionPool|spurious network error/,
};

/** A test that failed outweighs all of the above, whose words it may well print. */
const FAILED_TEST =
  /AssertionError|\bFAILED \S+::|--- FAIL: |\bnot ok \d|test result: FAILED|Tests: +\d+ failed|\d failing\b/;

/** Why a job failed, if that was not for the project's code. */
export function infrastructureFault({ log, fault }: FailedJob): string | null {
  if (fault) return `the forge gives the reason "${fault}"`;
  if (!log.trim()) return "it left no log";
  const text = asOnTerminal(log);
  if (FAILED_TEST.test(text)) return null;
  const end = lastLines(text, LINES_READ);
  return Object.entries(FAULTS).find(([, sign]) => sign.test(end))?.[0] ?? null;
}

/** GitLab's runner follows the time with a stream's number, and with `+` where a line goes on from the last. */
const STAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}Z (?:[\da-f]{2}[OE][ +])?/gm;
const SECTION_MARK = /^section_(?:start|end):\d+:.*\n?/gm;

/** A job's log without what its runner put in, which would take up much of a report's room. */
export function withoutRunnerMarks(log: string): string {
  return asOnTerminal(log).replace(STAMP, "").replace(SECTION_MARK, "");
}
