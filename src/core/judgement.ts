import type { Failure } from "./failure.ts";
import type { Patch } from "./patch.ts";
import type { TestRun } from "./test-run.ts";

/** A check that is `skipped` could not be made. It holds nothing against the patch, so it is `ok`. */
export type CheckResult = { name: string; ok: boolean; detail: string; skipped?: true };

export function markOf({ ok, skipped }: Pick<CheckResult, "ok" | "skipped">): "✓" | "✗" | "–" {
  if (skipped) return "–";
  return ok ? "✓" : "✗";
}

/** A sign that a patch games its check. `line` counts in the patched file. */
export type Finding = { rule: string; file: string; line: number; reason: string };

/** The verifier's word on one patch. */
export type Judgement = {
  verdict: "verified" | "unproven" | "suspect" | "not-fixed" | "flaky";
  /** One sentence, for a person or for the repairer. */
  reason: string;
  patch: Patch;
  checks: CheckResult[];
  findings: Finding[];
  /** The check's runs on the original code. */
  before: readonly TestRun[];
  /** The check's run with the patch, if it came to that. */
  after: TestRun | null;
  /** The suite's runs without and with the patch, if it came to that. */
  suite: { command: string; before: TestRun; after: TestRun } | null;
  /** Tests that fail with and without the patch, and tests that both passed and failed on the same code. */
  alreadyFailing: string[];
  flakyTests: string[];
  /** What the verdict does not cover, a sentence each. */
  notChecked: string[];
  /** Output that explains a rejection. */
  output: string;
};

/** How a repairer has a patch judged. The judgement's own `patch` is the one to deliver. */
export type Verify = (patch: Patch) => Promise<Judgement>;

/** A patch that was put to the verifier. */
export type Attempt = {
  by: "search" | "model" | "user";
  summary: string;
  judgement: Judgement;
  /** What it was judged against, where that is not the failure that the run began with. */
  failure?: Failure | null;
};

/** How a repairer ended. The verdict is not its to give: that is in the attempts. */
export type Repair = {
  attempts: Attempt[];
  /** Why it stopped, if no attempt was verified. */
  stopReason: string;
  /** What it tried without submitting, a sentence each. */
  ruledOut: string[];
  stoppedBy?: "verifier" | "model" | "limit" | "circles" | "outage";
  /** What a person could answer to let it go on. */
  question?: string;
  /** Edits that it had made but not submitted. */
  draft?: Patch;
};
