import { field, partsOf } from "../../../syntax/tree.ts";
import { replace, together } from "../edit.ts";
import { binaryOf, isField, operatorOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import { addBefore, guard } from "../syntax/statements.ts";
import type { Slip } from "./slip.ts";

/** Python's ways of sharing one object where several were meant. */
export const sharing: Slip = {
  slip: "one object shared where several were meant",
  *edits(node, source) {
    if (!source.isPython) return;
    const [name, value] = [field(node, "name"), field(node, "value")];
    const first = /default_parameter$/.test(node.type) && source.scopeOf(node).firstStatement;
    if (first && name && value && /^(\[\]|\{\}|set\(\))$/.test(value.text)) {
      const fresh = addBefore(source, first, guard(source, `${name.text} is None`, `${name.text} = ${value.text}`), 0);
      yield together(source.text, [replace(value, "None", 0), ...fresh], 2);
    }
    const product = operatorOf(node) === "*" ? binaryOf(node) : null;
    const [row] = product?.left.type === "list" ? partsOf(product.left) : [];
    if (product && row && /^[[{]/.test(row.text))
      yield replace(node, `[${row.text} for _ in range(${product.right.text})]`, 2);
    const isKept = isField(node, "right") && !is(node.parent, "binary");
    if (is(node, "name", "member") && (isKept || is(node.parent, "arguments")))
      yield replace(node, `${node.text}.copy()`, 4.2);
  },
};
