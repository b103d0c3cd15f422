import type { Coverage, Diagnosis } from "../../core/diagnosis.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing } from "../../syntax/roles.ts";
import { isStatement } from "../../syntax/statements.ts";
import { lineOf } from "../../syntax/tree.ts";
import { type Candidate, originalLines } from "./candidate.ts";
import { quote } from "./explain.ts";
import type { ProgramSources } from "./sources.ts";

/** A branch that the failing tests took, and that no test takes with the candidate, said in a clause. */
export async function findDeadCode(
  { program, steps }: Candidate,
  coverage: Coverage,
  { lineScores }: Diagnosis,
  sources: ProgramSources,
): Promise<string | null> {
  const places = coverage.flat();
  for (const [path, ranBefore] of Object.entries(lineScores)) {
    const ran = new Set(places.filter(({ file }) => file === path).map(({ line }) => line));
    const source = ran.size > 0 ? await sources.sourceOf(program, path) : null;
    if (!source) continue;
    const original = originalLines(steps, path);
    const runs = (node: Node): boolean =>
      source.lines.slice(node.startPosition.row, node.endPosition.row + 1).some(({ number }) => ran.has(number));
    for (const unit of source.units()) {
      // A function that nothing calls any more may only have described the failure. Its caller tells.
      const statements = source.nodesOf(unit).filter(isStatement);
      if (!statements.some(runs)) continue;
      const dead = statements.find(
        (node) => original(lineOf(node)) in ranBefore && !runs(node) && !enclosing(node, "catch"),
      );
      if (dead) return `no test runs \`${quote(dead.text)}\` at ${path}:${lineOf(dead)} any more`;
    }
  }
  return null;
}
