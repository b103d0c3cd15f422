import type { Node } from "../../../syntax/grammar.ts";
import type { Snapshot } from "../../../workspace/snapshot.ts";
import type { Edit } from "../edit.ts";
import type { Phrases } from "../syntax/phrases.ts";
import type { Source } from "../syntax/source.ts";
import type { Crash } from "../trials/trial.ts";

/** A crash, seen from one file. */
export type Scene = {
  crash: Crash;
  /** What the error complains of: the group named `subject` in the pattern that matched it. */
  subject: string;
  source: Source;
  phrases: Phrases;
  /** 0 where the crash did not pass through this file, which may still hold a faulty definition. */
  line: number;
  /** The nodes of the statement on that line, outermost first. */
  nodes: Node[];
  snapshot: Snapshot;
};

/** A kind of mistake that raises an error, and the edits that would undo it. */
export type Remedy = {
  /** Completes "Fixes …". */
  slip: string;
  errors: readonly RegExp[];
  edits(scene: Scene): Iterable<Edit>;
};

export const UNKNOWN_NAME = [
  /^NameError: (?:global )?name '(?<subject>[^']+)' is not defined/,
  /^ReferenceError: (?<subject>\S+) is not defined/,
];

export const UNSET_LOCAL = [
  /^(?:UnboundLocal|Name)Error: [a-z ]*(?:local|free) variable '(?<subject>[^']+)'/,
  /^ReferenceError: Cannot access '(?<subject>[^']+)' before/,
];

export const UNKNOWN_MEMBER = [
  /^AttributeError: .{1,200} has no attribute '(?<subject>[^']+)'/,
  /^TypeError: (?:.{0,200}[. ])?(?<subject>[\w$]+)\)? is not a (?:function|constructor)/,
];

/** The nodes of the statement, narrowed to the expression that raised the error where that is known. */
export function culprits({ nodes, crash }: Scene, fits: (node: Node) => boolean): Node[] {
  const fitting = nodes.filter(fits);
  const exact = fitting.filter((node) => node.text === crash.expression);
  return exact.length > 0 ? exact : fitting;
}

export const BAD_SYNTAX = [/^(Syntax|Indentation|Tab)Error/];

/** Stands in for the error of a program that does not end. */
export const HANG = "Hang";

export function isSyntaxError(crash: Crash | null): boolean {
  return BAD_SYNTAX.some((pattern) => pattern.test(crash?.error ?? ""));
}
