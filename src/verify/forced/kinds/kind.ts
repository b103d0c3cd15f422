import type { Change, FileDiff } from "../changes.ts";
import type { Complaint } from "../complaint.ts";

export type Scene = {
  diff: FileDiff;
  complaint: Complaint;
  /** The project's other files of this language, as patched. */
  otherFiles: () => [path: string, text: string][];
};

/** A kind of repair that leaves nothing to choose. */
export type Kind = {
  /** Completes "The error forces …". */
  name: string;
  /** Those of a file's changes that are of this kind, and that this error calls for. */
  among(scene: Scene): Change[];
};
