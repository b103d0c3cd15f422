import type { Emit } from "../core/events.ts";
import type { Failure } from "../core/failure.ts";
import type { Judgement } from "../core/judgement.ts";
import type { Patch } from "../core/patch.ts";
import { unique } from "../core/text.ts";

export type CheckName = "reproduces" | "passes" | "no-regressions" | "not-gamed";

/** What one check saw. With `rejects`, the judgement ends there, and `detail` is its reason. */
export type Outcome = Partial<Omit<Judgement, "verdict" | "reason" | "patch" | "checks">> & {
  detail: string;
  rejects?: "suspect" | "not-fixed" | "flaky";
  skipped?: true;
};

/** Gathers the outcomes of the checks into a judgement. */
export class Ledger {
  private facts: Omit<Judgement, "verdict" | "reason">;

  constructor(
    patch: Patch,
    failure: Failure | null,
    private readonly emit: Emit,
  ) {
    this.facts = {
      patch,
      checks: [],
      findings: [],
      before: failure?.runs ?? [],
      after: null,
      suite: null,
      alreadyFailing: [],
      flakyTests: [],
      notChecked: [],
      output: "",
    };
  }

  /** The final judgement if this outcome rejects the patch, or null to go on. */
  enter(name: CheckName, outcome: Outcome): Judgement | null {
    const { detail, rejects, skipped, flakyTests = [], notChecked = [], ...seen } = outcome;
    const check = { name, ok: !rejects, detail, ...(skipped && !rejects && { skipped }) };
    this.emit({ type: "check", check });
    this.facts = {
      ...this.facts,
      ...seen,
      checks: [...this.facts.checks, check],
      flakyTests: unique([...this.facts.flakyTests, ...flakyTests]),
      notChecked: [...this.facts.notChecked, ...notChecked],
    };
    return rejects ? this.close(rejects, detail) : null;
  }

  hasSkipped(name: CheckName): boolean {
    return this.facts.checks.some((check) => check.name === name && check.skipped);
  }

  close(verdict: Judgement["verdict"], reason: string): Judgement {
    return { verdict, reason, ...this.facts };
  }
}
