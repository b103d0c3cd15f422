import { escapeRegExp } from "../../../core/text.ts";
import type { Remedy } from "../../../languages/facts/repair.ts";
import { startingValues } from "../../../languages/repair-helpers.ts";
import { insert, replaceAll, together } from "../../../syntax/edit.ts";
import { isUseOf, wholeWord } from "../../../syntax/names.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { isBinding } from "../../../syntax/scope.ts";
import { addBefore, linesOf, removeStatement, terminated } from "../../../syntax/statement-edits.ts";
import { isStatement, statementOf } from "../../../syntax/statements.ts";
import { ancestorsOf, isField } from "../../../syntax/tree.ts";

const UNREAD_COST = 3;

export const missingInitialisation: Remedy = {
  mistake: "a variable that is used before it is set",
  errors: ["unknownName", "unsetVariable"],
  *edits({ source, subject, nodes, facts: { phrases } }) {
    const use = nodes.find((node) => is(node, "name") && node.text === subject);
    if (!use || isField(use, "function")) return;
    const scope = source.scopeOf(use);
    // A variable that is only ever added to would swallow what was meant for another.
    const isRead = (scope.unit.text.match(wholeWord(subject))?.length ?? 0) > 1;
    const statements = [use, ...ancestorsOf(use)].filter(
      (node) => isStatement(node) && node.startIndex >= scope.unit.startIndex && node.id !== scope.unit.id,
    );
    // Just outside the outermost loop is the usual place, and each level further in is rarer.
    for (const [depth, statement] of statements.toReversed().entries()) {
      for (const [value, cost] of isRead || !source.isScript ? startingValues(source, phrases, subject) : []) {
        const line = terminated(source, `${phrases.declare}${subject} = ${value}`);
        yield* addBefore(source, statement, [line], cost + 0.8 * depth + (isRead ? 0 : UNREAD_COST));
      }
    }
    if (isBinding(use) && phrases.declare) yield insert(use.startIndex, phrases.declare, 0.5);
    const later = scope.nodes.find(
      (node) => node.text === subject && isBinding(node) && node.startIndex > use.startIndex,
    );
    const [outermost, setter] = [statements.at(-1), later && statementOf(later)];
    if (outermost && setter && setter.startIndex >= outermost.endIndex && !is(setter, "loop")) {
      const moved = addBefore(source, outermost, linesOf(source, setter), 0);
      yield together(source.text, [...moved, removeStatement(source, setter, 0)], 0.6);
    }
  },
};

export const missingSelf: Remedy = {
  mistake: "a name that belongs to another scope",
  errors: ["unknownName", "unsetVariable"],
  *edits({ source, subject, nodes, facts }) {
    const use = nodes.find((node) => is(node, "name") && node.text === subject);
    const owner = use && enclosing(use, "class");
    const [name, prefix] = [escapeRegExp(subject), `${facts.phrases.self}.`];
    if (
      !owner ||
      !new RegExp(`${escapeRegExp(prefix)}${name}\\b|^\\s*(def |async |static )*${name} ?[(=]`, "m").test(owner.text)
    )
      return;
    const uses = source.scopeOf(use).nodes.filter((node) => isUseOf(subject, node));
    yield { ...replaceAll(source.text, uses, prefix + subject, 0.3), mistake: `a missing \`${prefix}\`` };
  },
};
