import type { FileChange } from "../../core/patch.ts";
import type { ParsedFile } from "../../languages/parse.ts";
import { binaryOf, isConnective, ungrouped } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { branchOf } from "../../syntax/statements.ts";
import { partsOf } from "../../syntax/tree.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { spliced } from "../gaming/experiments/experiment.ts";

/**
 * Has each condition of these files tell the replayer whether it held. A condition that reads the same in two versions
 * of a file has one number, which `numbers` keeps, so the paths of a call through both can be compared.
 */
export function reportingConditions(workspace: Workspace, file: ParsedFile, numbers: Map<string, number>): FileChange {
  const counts = new Map<string, number>();
  const conditions = within(file.root, "if", "ternary").flatMap((node) => atomsOf(branchOf(node)?.condition));
  const splices = conditions.flatMap(({ text, startIndex, endIndex }) => {
    counts.set(text, (counts.get(text) ?? 0) + 1);
    const key = `${file.path} ${counts.get(text)} ${text}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return [
      { start: startIndex, end: startIndex, text: ` darnTook(${numbers.get(key)}, (` },
      { start: endIndex, end: endIndex, text: "))" },
    ];
  });
  return spliced(workspace, file, splices);
}

/** The operands of `a && !(b || c)`. */
function atomsOf(condition: Node | undefined): Node[] {
  if (!condition) return [];
  const node = ungrouped(condition);
  if (is(node, "unary") && /^(!|not\b)/.test(node.text)) return atomsOf(partsOf(node)[0]);
  const { left, right } = (isConnective(node) && binaryOf(node)) || {};
  return left ? [...atomsOf(left), ...atomsOf(right)] : [node];
}
