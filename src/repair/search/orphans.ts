import { WRITES } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is } from "../../syntax/roles.ts";
import { isBinding, RECEIVER } from "../../syntax/scope.ts";
import type { Source } from "../../syntax/source.ts";
import { isField } from "../../syntax/tree.ts";
import type { Candidate } from "./candidate.ts";
import { advancedFactsOf, type ProgramSources } from "./sources.ts";

const COST = 2;

/** An edit that leaves a variable or a function unused has more likely cut a feature out than mended it. */
export async function costOfOrphans({ program }: Candidate, sources: ProgramSources): Promise<number> {
  for (const path of Object.keys(program)) {
    const [before, after] = await Promise.all([sources.sourceOf({}, path), sources.sourceOf(program, path)]);
    if (before && after && advancedFactsOf(before) && !before.root.hasError && countUnread(after) > countUnread(before))
      return COST;
  }
  return 0;
}

const counts = new WeakMap<Source, number>();

function countUnread(source: Source): number {
  const count = counts.get(source) ?? unreadIn(source).size;
  counts.set(source, count);
  return count;
}

function unreadIn(source: Source): Set<string> {
  const [set, read] = [new Set<string>(), new Set<string>()];
  for (const node of source.all("name", "shorthand")) {
    if (RECEIVER.test(node.text)) continue;
    if (isField(node, "attribute")) read.add(node.text);
    else (isWritten(node) ? set : read).add(keyOf(node, source));
  }
  return new Set([...set].filter((key) => !read.has(key)));
}

function isWritten(node: Node): boolean {
  const { parent } = node;
  return isBinding(node) || (is(parent, ...WRITES, "function") && isField(node, "left", "name"));
}

/** The same for every mention of one variable. */
function keyOf(node: Node, source: Source): string {
  let scope = source.scopeOf(node);
  while (scope.outer && !scope.binds(node.text)) scope = scope.outer;
  return scope.outer ? `${scope.unit.id} ${node.text}` : node.text;
}
