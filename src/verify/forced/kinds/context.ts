import type { FileDiff } from "../changes.ts";
import type { ErrorOutput } from "../error-output.ts";

export type RepairContext = {
  diff: FileDiff;
  error: ErrorOutput;
  /** The project's other files of this language, as patched. */
  otherFiles: () => [path: string, text: string][];
};
