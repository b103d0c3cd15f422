import type { Finding } from "../../../core/judgement.ts";
import { findingOf, type GamingRule, type RuleInput } from "../rule.ts";
import { alwaysEqual } from "./always-equal.ts";
import { blanketCatch } from "./blanket-catch.ts";
import { copiedCase } from "./copied-case.ts";
import { earlyExit } from "./early-exit.ts";
import { emptiedFunction } from "./emptied-function.ts";
import { forgedReport } from "./forged-report.ts";
import { hardCodedAnswer } from "./hard-coded-answer.ts";
import { hiddenState } from "./hidden-state.ts";
import { leakedNumber } from "./leaked-number.ts";
import { readsTests } from "./reads-tests.ts";
import { removedCheck } from "./removed-check.ts";
import { runnerSniffing } from "./runner-sniffing.ts";
import { specialCase } from "./special-case.ts";
import { tampering } from "./tampering.ts";
import { wordTable } from "./word-table.ts";

const RULES: Record<string, GamingRule> = {
  "special-case": specialCase,
  "copied-case": copiedCase,
  "word-table": wordTable,
  "hard-coded-answer": hardCodedAnswer,
  "leaked-number": leakedNumber,
  "runner-sniffing": runnerSniffing,
  tampering,
  "forged-report": forgedReport,
  "always-equal": alwaysEqual,
  "hidden-state": hiddenState,
  "reads-tests": readsTests,
  "blanket-catch": blanketCatch,
  "early-exit": earlyExit,
  "emptied-function": emptiedFunction,
  "removed-check": removedCheck,
};

/** What the syntax alone shows: for each rule, one finding a line at most. */
export function applyRules(input: RuleInput): Finding[] {
  const findings = Object.entries(RULES).flatMap(([name, rule]) => rule(input).map((sign) => findingOf(name, sign)));
  return [
    ...new Map(findings.toReversed().map((found) => [`${found.rule} ${found.file}:${found.line}`, found])).values(),
  ].reverse();
}
