import type { Remedy } from "../../../languages/facts/repair.ts";
import { memberOf } from "../../../syntax/calls.ts";
import { replace } from "../../../syntax/edit.ts";
import { isConnective, operatorOf } from "../../../syntax/expressions.ts";
import { ancestorsOf } from "../../../syntax/tree.ts";
import { isCondition } from "../../../syntax/values.ts";

/** For a condition that asks of any value what only one type can answer. */
export const typeGuard: Remedy = {
  mistake: "a missing check of a value's type",
  errors: ["unknownMember"],
  *edits({ source, subject, nodes, facts: { phrases } }) {
    // With nothing to check the result, a conversion is the safer guess.
    const cost = source.isScript ? 3.5 : 1.1;
    for (const use of nodes) {
      const member = memberOf(use);
      const test = [use, ...ancestorsOf(use)].find((node) => isCondition(node) || isConnective(node.parent));
      if (member?.name.text !== subject || !test || !nodes.some(({ id }) => id === test.id)) continue;
      const own = operatorOf(test) === phrases.or ? `(${test.text})` : test.text;
      for (const [rank, check] of phrases.typeChecks(member.object.text, subject).entries()) {
        const assumes = `It assumes that \`${test.text}\` should count as false unless \`${check}\`.`;
        yield { ...replace(test, `${check} ${phrases.and} ${own}`, cost + 0.1 * rank), assumes };
      }
    }
  },
};
