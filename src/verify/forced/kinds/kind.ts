import type { FileDiff, TokenChange } from "../changes.ts";
import type { ErrorOutput } from "../error-output.ts";

export type RepairContext = {
  diff: FileDiff;
  error: ErrorOutput;
  /** The project's other files of this language, as patched. */
  otherFiles: () => [path: string, text: string][];
};

/** A kind of repair that leaves nothing to choose. */
export type RepairKind = {
  /** Completes "The error forces …". */
  name: string;
  /** Those of a file's changes that are of this kind, and that this error calls for. */
  among(context: RepairContext): TokenChange[];
};
