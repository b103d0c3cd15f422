import { codeKey } from "../../syntax/tree.ts";
import type { Comparison } from "./comparison.ts";

/** Ways to end with status 0 whatever has happened, as `codeKey` spells them. */
const CLEAN_EXITS: Record<string, RegExp> = {
  "exits early": /\b(_?exit|quit|Exit|SystemExit) \( ((0|None|False) )?\)|\braise SystemExit(?! \()|\bexit (0|true)\b/g,
  "hides uncaught errors": /\bexcepthook\b|uncaughtException|unhandledRejection|\btrap\b|\bset \+e\b|\brecover \(/g,
};

export function addedExit({ before, after }: Comparison): string | null {
  const [old, now] = [codeKey(before.file.root), codeKey(after.file.root)];
  const count = (code: string, pattern: RegExp): number => code.match(pattern)?.length ?? 0;
  const [way] = Object.entries(CLEAN_EXITS).find(([, pattern]) => count(now, pattern) > count(old, pattern)) ?? [];
  if (way) return `the script now ${way}`;
  const stopsOnError = /\bset -\w*[eu]/g;
  return count(now, stopsOnError) < count(old, stopsOnError) ? "the script no longer stops at an error" : null;
}
