import type { Node } from "../../syntax/grammar.ts";
import { within } from "../../syntax/roles.ts";

/** The comparisons at the top level, whose status is the script's. `[ -f a ] && run` only chooses what runs next. */
export function assertionsIn(root: Node): Node[] {
  const decides = ({ parent }: Node): boolean =>
    parent?.type === "program" ||
    (parent?.parent?.type === "program" &&
      /^(list|pipeline|redirected_statement)$/.test(parent.type) &&
      !parent.text.includes("&&"));
  return within(root, "assertion", "call").filter(
    (node) => /^(\[|test |grep |diff |cmp )/.test(node.text) && decides(node),
  );
}
