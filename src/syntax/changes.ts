import { diffArrays } from "diff";
import type { Node, Role } from "./grammar.ts";
import { within } from "./roles.ts";
import { isInInlineTest } from "./statements.ts";
import { lineOf } from "./tree.ts";

/** One of the two versions of a changed file. */
export type ChangedTree = {
  text: string;
  root: Node;
  /** The lines that the other version lacks. */
  changedLines: ReadonlySet<number>;
  /** For each other line, its number in the other version. */
  sharedLines: ReadonlyMap<number, number>;
};

const MAX_DIFFERENCES = 2000;

/** The lines that two texts have in common, 1-based. */
export function matchLines(before: string, after: string): [old: number, now: number][] {
  const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trimEnd());
  const shared: [number, number][] = [];
  let [old, now] = [1, 1];
  for (const part of diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_DIFFERENCES }) ?? []) {
    if (part.added) now += part.count;
    else if (part.removed) old += part.count;
    else for (let count = 0; count < part.count; count++) shared.push([old++, now++]);
  }
  return shared;
}

/** `tree`, in which the counterparts of these nodes of `other` count as changed too, as when they only gain or lose lines. */
export function withCounterparts<Tree extends ChangedTree>(nodes: readonly Node[], other: Tree, tree: Tree): Tree {
  const lines = nodes.flatMap((node) => other.sharedLines.get(lineOf(node)) ?? []);
  return { ...tree, changedLines: new Set([...tree.changedLines, ...lines]) };
}

export function changedText({ text, changedLines }: ChangedTree): string {
  return text
    .split("\n")
    .filter((_, at) => changedLines.has(at + 1))
    .join("\n");
}

export function isChanged({ changedLines }: ChangedTree, node: Node): boolean {
  for (let line = lineOf(node); line <= node.endPosition.row + 1; line++) if (changedLines.has(line)) return true;
  return false;
}

/** Whether `node` starts on a changed line. */
export function isNew({ changedLines }: ChangedTree, node: Node): boolean {
  return changedLines.has(lineOf(node));
}

/** The nodes with one of these roles that touch a changed line, without the tests inside a source file. */
export function changedNodes(tree: ChangedTree, ...roles: Role[]): Node[] {
  return within(tree.root, ...roles).filter((node) => isChanged(tree, node) && !isInInlineTest(node));
}
