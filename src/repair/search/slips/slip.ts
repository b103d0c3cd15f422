import type { Node } from "../../../syntax/grammar.ts";
import type { Edit } from "../edit.ts";
import type { Phrases } from "../syntax/phrases.ts";
import type { Source } from "../syntax/source.ts";

/** A kind of mistake that gives a wrong result, and the edits that would undo it at one node. */
export type Slip = {
  /** Completes "Fixes …". */
  slip: string;
  /** No edit of the family costs less, so it need not be asked until the search has come that far. */
  leastCost?: number;
} & (
  | { everyLanguage: true; edits(node: Node, source: Source): Iterable<Edit> }
  | { everyLanguage?: false; edits(node: Node, source: Source, phrases: Phrases): Iterable<Edit> }
);
