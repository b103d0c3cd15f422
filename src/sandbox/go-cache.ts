// Into an empty build cache Go compiles its whole standard library, and a command's home folder is always empty.
import { existsSync } from "node:fs";
import { basename } from "node:path";

export const GO_CACHE = "go-build";

/** Points Go at the first of its caches that can be lent, or else at one in /tmp, which outlasts a command. */
export function goCacheVariable(caches: readonly string[], canLend: boolean): Record<string, string> {
  const candidates = caches.filter((cache) => basename(cache) === GO_CACHE);
  if (candidates.length === 0) return {};
  return { GOCACHE: candidates.find((cache) => canLend && existsSync(cache)) ?? `/tmp/${GO_CACHE}` };
}
