import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf } from "../../../syntax/tree.ts";
import { replace } from "../edit.ts";
import { isCondition, isConnective, memberOf, operatorOf } from "../syntax/parts.ts";
import { type Remedy, UNKNOWN_MEMBER } from "./remedy.ts";

/** For a condition that asks of any value what only one type can answer. */
export const typeGuard: Remedy = {
  slip: "a missing check of a value's type",
  errors: UNKNOWN_MEMBER,
  *edits({ source, subject, nodes, phrases }) {
    // With nothing to check the result, a conversion is the safer guess.
    const cost = source.isScript ? 3.5 : 1.1;
    for (const use of nodes) {
      const member = memberOf(use);
      const test = [use, ...ancestorsOf(use)].find((node) => isCondition(node) || isConnective(node.parent));
      if (member?.name.text !== subject || !test || !nodes.some(({ id }) => id === test.id)) continue;
      const value = member.object.text;
      for (const [rank, check] of typeChecks(value, subject, source.isPython).entries()) {
        const assumes = `It assumes that \`${test.text}\` should count as false unless \`${check}\`.`;
        yield { ...replace(test, guarded(test, `${check} ${phrases.and}`), cost + 0.1 * rank), assumes };
      }
    }
  },
};

function guarded(test: Node, start: string): string {
  return /^(or|\|\|)$/.test(operatorOf(test)) ? `${start} (${test.text})` : `${start} ${test.text}`;
}

function typeChecks(value: string, method: string, isPython: boolean): string[] {
  if (isPython) {
    const isOfText = /^(startswith|endswith|l?r?strip|lower|upper|split|find|is[a-z]+)$/.test(method);
    const type = isOfText ? "str" : /^(get|keys|values|items)$/.test(method) ? "dict" : null;
    return type ? [`isinstance(${value}, ${type})`] : [];
  }
  return [
    ...(Object.hasOwn(String.prototype, method) ? [`typeof ${value} === "string"`] : []),
    ...(Object.hasOwn(Array.prototype, method) ? [`Array.isArray(${value})`] : []),
  ];
}
