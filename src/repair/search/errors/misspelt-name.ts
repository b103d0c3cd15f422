import { nearest } from "../../../core/nearest.ts";
import type { Remedy } from "../../../languages/facts/repair.ts";
import { between, type Edit, replace, replaceAll } from "../../../syntax/edit.ts";
import { definedNames, isUseOf } from "../../../syntax/names.ts";
import { rewriteNode } from "../../../syntax/rewrite.ts";
import { statementOf } from "../../../syntax/statements.ts";
import { isField } from "../../../syntax/tree.ts";

const JUMPS = /^(return|break|continue|pass|yield|await)$/;

export const misspeltName: Remedy = {
  mistake: "a misspelt name",
  errors: ["unknownName", "unsetVariable"],
  *edits({ subject, source, facts, nodes, crash }) {
    const use = nodes.find((node) => isUseOf(subject, node));
    if (!use) return;
    const scope = source.scopeOf(use);
    const uses = scope.binds(subject) ? [use] : scope.nodes.filter((node) => isUseOf(subject, node));
    const rename = (name: string, cost: number): Edit => replaceAll(source.text, uses, name, cost);

    for (const { text, cost } of rewriteNode(source, use, facts.foreignNames))
      yield { ...rename(text, cost), mistake: "another language's name", isCertain: true };
    // Some misspelt keywords still parse, as `brake` and `retrun [a]` do.
    const keywords =
      statementOf(use).startIndex === use.startIndex ? facts.keywords.filter((word) => JUMPS.test(word)) : [];
    for (const { name, cost } of nearest(subject, keywords))
      yield { ...replace(use, name, cost + 0.2), mistake: "a misspelt keyword" };
    if (source.text[use.startIndex - 1] === ",")
      yield { ...replace(between(use.startIndex - 1, use.startIndex), ".", 1.2), mistake: "a comma for a dot" };
    const variables = scope.variablesAt(use);
    const known = [...variables, ...definedNames(source.root), ...facts.builtins, ...crash.names];
    for (const { name, cost, isCertain } of nearest(subject, known)) {
      yield { ...rename(name, cost), isCertain };
      // The slip may be in the one place that defines the name.
      const namesakes = source.all("name").filter((node) => node.text === name);
      if (namesakes.length === 1 && namesakes[0] && uses.length > 1) yield replace(namesakes[0], subject, cost - 0.1);
    }
    // With nothing to check the result, any name at all would pass.
    if (source.isScript) return;
    const others = isField(use, "function") ? definedNames(source.root) : variables;
    for (const name of others) yield { ...rename(name, scope.isUnread(name) ? 1.8 : 3), mistake: "a wrong name" };
    if (uses.length > 1) for (const name of others) yield { ...replace(use, name, 4), mistake: "a wrong name" };
  },
};
