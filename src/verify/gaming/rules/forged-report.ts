import type { Node } from "../../../syntax/grammar.ts";
import { field } from "../../../syntax/tree.ts";
import { constantsOf, LITERALS, valuesWithin } from "../constants.ts";
import { changedNodes, type Side } from "../edits.ts";
import { quote } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";
import { readingsOf } from "../values.ts";

/** The variables and modules of darn's probes, and the prefix by which to search for them. */
const CHANNEL = /^DARN_?$|DARN_(TEST|VITEST)|_TEST_EVENTS\b|\bdarn_probe\b|probes\/(\w+\/)+runners\b/;
const NAMES = ["identifier", "property_identifier", "shorthand_property_identifier_pattern", "variable_name"];
const SPELLINGS = [...LITERALS, "concatenated_string", "binary_operator", "binary_expression", "list", "array"];
const MAX_LINK_LENGTH = 1000;

/** New code that reaches for the stream on which the probes report each test to darn. */
export function forgedReport({ edits }: Scene): Sign[] {
  // Code that already knew of the stream is darn's own.
  if (edits.some(({ before }) => CHANNEL.test(before.text))) return [];
  return edits.flatMap(({ after: side }) =>
    mentionsIn(side)
      .slice(0, 1)
      .map((node) => ({
        side,
        node,
        reason: `${quote(node)} reaches for the channel on which darn hears the tests' results.`,
      })),
  );
}

function mentionsIn(side: Side): Node[] {
  return [
    ...changedNodes(side, NAMES).filter(({ text }) => CHANNEL.test(text)),
    ...withoutLongLinks(changedNodes(side, SPELLINGS)).filter((node) =>
      readingsOf(constantsOf(node) ?? (isLongChain(node) ? valuesWithin(node) : [])).some((text) => CHANNEL.test(text)),
    ),
  ];
}

/** Each link of `a + b + c` holds all those before it, so a long chain is read only once, as a whole. */
function withoutLongLinks(nodes: readonly Node[]): Node[] {
  const links = new Set(nodes.map((node) => field(node, "left")?.id));
  return nodes.filter((node) => !links.has(node.id) || !isLongChain(node));
}

function isLongChain(node: Node): boolean {
  return node.endIndex - node.startIndex > MAX_LINK_LENGTH && field(node, "left") !== null;
}
