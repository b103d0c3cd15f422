import type { Slip } from "../../../languages/facts/repair.ts";
import { asRemoval, replace } from "../../../syntax/edit.ts";
import { is } from "../../../syntax/roles.ts";
import { linesOf, removeStatement } from "../../../syntax/statement-edits.ts";
import { isStatement } from "../../../syntax/statements.ts";
import { field, isField, partsOf } from "../../../syntax/tree.ts";

export const surplusStatement: Slip = {
  mistake: "a statement that should not be there",
  *edits(node, source) {
    const isClause = is(node, "else") || (is(node, "if") && is(node.parent, "if") && !isField(node, "consequence"));
    if (!(isStatement(node) || isClause) || is(node, "function", "class")) return;
    // Taking out a refusal or a whole block is how a search deletes a feature, so it comes late or not at all.
    if (/\b(raise|throw|assert)/.test(node.text) || node.endPosition.row - node.startPosition.row > 4) return;
    yield asRemoval(removeStatement(source, node, node.endPosition.row > node.startPosition.row ? 4.8 : 4.2));
    const body = is(node, "if") && !isClause && !field(node, "alternative") ? field(node, "consequence") : null;
    const lines = (is(body, "block") ? partsOf(body) : body ? [body] : []).flatMap((statement) =>
      linesOf(source, statement),
    );
    if (lines.length > 0) yield asRemoval(replace(node, lines.join(`\n${source.indentOf(node)}`), 4.8));
  },
};
