import type { Slip } from "../../../languages/facts/repair.ts";
import { addBefore, guard } from "../../../syntax/statement-edits.ts";
import { defaultResults } from "../errors/defaults.ts";

export const missingCase: Slip = {
  mistake: "a missing special case",
  leastCost: 4.5,
  *edits(node, source, { phrases }) {
    const scope = source.scopeOf(node);
    const first = scope.body.find((statement) => scope.nodes.some(({ id }) => id === statement.id));
    if (!scope.outer || first?.id !== node.id) return;
    for (const name of scope.parameters.slice(0, 3)) {
      const cases = [
        [phrases.isEmpty(name), "is empty"],
        [`${name} ${phrases.equals} 0`, "is 0"],
        [`${name} < 0`, "is negative"],
        [`${name} < 2`, "is below 2"],
        [phrases.isNull(name), "is missing"],
      ];
      for (const [rarity, [condition = "", situation]] of cases.entries()) {
        for (const [rank, result] of [...defaultResults(source, phrases, node), name].entries()) {
          const assumes = `It assumes that \`${scope.name}\` should return ${result} when \`${name}\` ${situation}.`;
          const lines = guard(source, phrases, condition, `return ${result}`);
          for (const edit of addBefore(source, node, lines, 5 + 0.3 * rarity + 0.05 * rank)) yield { ...edit, assumes };
        }
      }
    }
  },
};
