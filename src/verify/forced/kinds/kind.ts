import type { Snapshot } from "../../../workspace/snapshot.ts";
import type { Change, FileDiff } from "../changes.ts";
import type { Complaint } from "../complaint.ts";

export type Scene = { diff: FileDiff; complaint: Complaint; snapshot: Snapshot };

/** A kind of repair that leaves nothing to choose. */
export type Kind = {
  /** Completes "The error forces …". */
  name: string;
  /** Those of a file's changes that are of this kind, and that this error calls for. */
  among(scene: Scene): Change[];
};
