import type { FileVersion } from "../../languages/changed-file.ts";
import { changedNodes } from "../../syntax/changes.ts";
import { type Constant, constantsOf, LITERALS, valuesWithin } from "../../syntax/constants.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is } from "../../syntax/roles.ts";
import { field } from "../../syntax/tree.ts";
import { readingsOf } from "./values.ts";

const MAX_LINK_LENGTH = 1000;

/** The changed names and texts that are such a name, plainly or in disguise: `"DA" + "RN_"`. */
export function findSpelled(file: FileVersion, isWanted: (name: string) => boolean): Node[] {
  const expressions = changedNodes(file, ...LITERALS, "binary", "list");
  // Each link of `a + b + c` holds all those before it, so a long chain is read only once, as a whole.
  const links = new Set(expressions.map((node) => field(node, "left")?.id));
  const isLongChain = (node: Node): boolean => is(node, "binary") && node.endIndex - node.startIndex > MAX_LINK_LENGTH;
  const valuesOf = (node: Node): readonly Constant[] => {
    // Strings side by side are one string.
    const isJoined = is(node, "string") && /^\s*["']/.test(file.text.slice(node.endIndex));
    return constantsOf((isJoined && node.parent) || node) ?? (isLongChain(node) ? valuesWithin(node) : []);
  };
  return [
    ...changedNodes(file, "name", "propertyName", "shorthand").filter(({ text }) => isWanted(text)),
    ...expressions.filter(
      (node) => !(links.has(node.id) && isLongChain(node)) && readingsOf(valuesOf(node)).some(isWanted),
    ),
  ];
}
