import { field, partsOf } from "../../../syntax/tree.ts";
import { asRemoval, replace } from "../edit.ts";
import { isStatement } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import { linesOf, removeStatement } from "../syntax/statements.ts";
import type { Slip } from "./slip.ts";

export const surplusStatement: Slip = {
  slip: "a statement that should not be there",
  *edits(node, source) {
    const isClause = /^(elif|else)_clause$/.test(node.type);
    if (!(isStatement(node) || isClause) || is(node, "function", "class")) return;
    // Taking out a refusal or a whole block is how a search deletes a feature, so it comes late or not at all.
    if (/\b(raise|throw|assert)/.test(node.text) || node.endPosition.row - node.startPosition.row > 4) return;
    yield asRemoval(removeStatement(source, node, node.endPosition.row > node.startPosition.row ? 4.8 : 4.2));
    const body = node.type === "if_statement" && !field(node, "alternative") ? field(node, "consequence") : null;
    const lines = (is(body, "block") ? partsOf(body) : body ? [body] : []).flatMap((statement) =>
      linesOf(source, statement),
    );
    if (lines.length > 0) yield asRemoval(replace(node, lines.join(`\n${source.indentOf(node)}`), 4.8));
  },
};
