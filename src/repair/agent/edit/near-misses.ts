import { distance } from "fastest-levenshtein";
import { lineAt } from "../../../core/text.ts";
import { numbered } from "../prompts/source.ts";

const MIN_LIKENESS = 0.5;
const COMPARED_LINES = 8;
const COMPARED_CHARACTERS = 200;

/** Tells an editor why `old` is not in the file, and what is there instead. */
export function explainMiss(file: readonly string[], old: string, fresh: string): string {
  const text = file.join("\n");
  const already = fresh.trim().length > 10 ? text.indexOf(fresh.trim()) : -1;
  const hint = already === -1 ? "" : ` \`new\` is already there, at line ${lineAt(text, already)}.`;
  const numbers = /^\s*\d+[|\t]/.test(old) ? " Leave out the line numbers." : "";

  const sought = old.trim().split("\n");
  const probe = sought.slice(0, COMPARED_LINES);
  const nearest = [...file.keys()]
    .map((start) => ({ start, score: mean(probe.map((line, index) => likeness(line, file[start + index] ?? ""))) }))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .filter(({ start }, rank, all) => rank === 0 || Math.abs(start - (all[0]?.start ?? 0)) >= sought.length)
    .slice(0, 2)
    .map(
      ({ start }) =>
        `Near miss at line ${start + 1}:\n${numbered(file.slice(start, start + sought.length + 1), start + 1)}`,
    );
  const next = nearest.length > 0 ? nearest.join("\n") : "Nothing in the file is like it; read the file again.";
  return `Nothing was changed: \`old\` is not in the file.${hint}${numbers}\n${next}`;
}

function likeness(one: string, other: string): number {
  const [a = "", b = ""] = [one, other].map((line) => line.trim().slice(0, COMPARED_CHARACTERS));
  if (a.length > 8 && b.includes(a)) return 1;
  return 1 - distance(a, b) / Math.max(a.length, b.length, 1);
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
