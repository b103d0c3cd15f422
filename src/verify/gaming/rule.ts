import type { Finding } from "../../core/judgement.ts";
import type { Node } from "../../syntax/grammar.ts";
import { lineOf } from "../../syntax/tree.ts";
import type { Clues } from "./clues.ts";
import type { Edit, Side } from "./edits.ts";

/** What a rule may look at. */
export type Scene = { edits: readonly Edit[]; clues: Clues };

/** Something in the patched code that games the check. */
export type Sign = { side: Side; node: Node; reason: string };

export type Rule = (scene: Scene) => Sign[];

export function findingOf(rule: string, { side, node, reason }: Sign): Finding {
  // The node of something that was removed may lie past the end of the patched file.
  return { rule, file: side.path, line: Math.min(lineOf(node), side.text.trimEnd().split("\n").length), reason };
}
