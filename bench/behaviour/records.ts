import { existsSync, readFileSync } from "node:fs";
import { groupBy } from "../../src/core/group-by.ts";
import type { Result } from "../../src/core/result.ts";
import { countOf, indent } from "../../src/core/text.ts";
import { behaviourText } from "../../src/deliver/behaviour.ts";

/** One line of a results file. */
export type TrialRecord = Pick<Result, "verdict" | "reason" | "seconds" | "checks" | "behaviour" | "counterExample"> & {
  bug: string;
  patch: string;
  label: string;
  model?: string;
  requests: number;
  withoutBehaviour?: Pick<Result, "verdict" | "seconds">;
  /** Whether the project's own fix passes the counter-example. */
  upstreamPasses?: boolean;
};

export function readRecords(file: string): TrialRecord[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export function recordText(record: TrialRecord): string {
  const { bug, patch, verdict, reason, seconds, checks, behaviour, counterExample, upstreamPasses } = record;
  const details = [
    checks.find(({ name }) => name === "behaviour")?.detail,
    behaviourText(behaviour),
    verdict === "verified" ? record.model && reviewOf(record)?.detail : reason,
    counterExample && `${counterExample.test}$ ${counterExample.command}`,
    upstreamPasses !== undefined && `The upstream fix ${upstreamPasses ? "passes" : "fails"} this test.`,
  ];
  return `${bug}/${patch}: ${verdict}, ${seconds} s\n${indent(details.filter(Boolean).join("\n"))}\n`;
}

export function summaryOf(records: readonly TrialRecord[]): string {
  const groups = groupBy(records, ({ model, label }) => `${model ?? "No model"}, ${label}`);
  const lines = [...groups].map(([name, group]) => `${name}: ${figuresOf(group)}`).sort();
  return [...lines, ...comparisonOf(records)].join("\n");
}

export function isVerdictChanged({ verdict, withoutBehaviour }: TrialRecord): boolean {
  return withoutBehaviour !== undefined && withoutBehaviour.verdict !== verdict;
}

function figuresOf(group: readonly TrialRecord[]): string {
  const count = (holds: (record: TrialRecord) => unknown) => group.filter(holds).length;
  const verdicts = [...groupBy(group, ({ verdict }) => verdict)].map(([verdict, { length }]) => `${length} ${verdict}`);
  const figures = `${verdicts.sort().join(", ")}, of ${group.length}. ${count(({ behaviour }) => behaviour.length)} with a behaviour list.`;
  if (!group.some(({ model }) => model)) return figures;
  const reviewed = group.filter((record) => reviewOf(record) && !reviewOf(record)?.skipped);
  const requests = median(group.map(({ requests }) => requests).filter(Boolean));
  return [
    figures,
    `${reviewed.length} reviewed to the end, ${count(({ counterExample }) => counterExample)} refuted,`,
    `${count(({ upstreamPasses }) => upstreamPasses)} by a test that the upstream fix passes.`,
    `Median requests: ${requests ?? "none"}.`,
  ].join(" ");
}

function comparisonOf(records: readonly TrialRecord[]): string[] {
  const added = records.flatMap(({ seconds, withoutBehaviour }) =>
    withoutBehaviour ? seconds - withoutBehaviour.seconds : [],
  );
  if (added.length === 0) return [];
  const changed = countOf(records.filter(isVerdictChanged).length, "verdict");
  const [usual, most] = [median(added), Math.max(...added)].map((seconds) => seconds?.toFixed(1));
  return [
    `The behaviour check changed ${changed} of ${added.length}, and added a median of ${usual} s, at most ${most} s.`,
  ];
}

function reviewOf({ checks }: TrialRecord) {
  return checks.find(({ name }) => name === "review");
}

function median(values: readonly number[]): number | undefined {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}
