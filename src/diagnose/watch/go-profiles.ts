import { resolveFrameFile } from "../../languages/traces.ts";
import type { Copy } from "../../workspace/copy.ts";
import { linesReceived, POINTS_PER_LINE, type WatchRecord } from "./records.ts";

const BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ \d+$/;
const MAX_BLOCK_LENGTH = 1000;

/** Go's coverage profiles, one for each test, as the records that the other probes write. */
export function readGoProfiles(copy: Copy): WatchRecord[] {
  const { project, snapshot } = copy.workspace;
  return linesReceived(copy, "profile-").flatMap(([heading = "", ...blocks], index): WatchRecord[] => {
    const [name = "", exitStatus] = heading.split(" ");
    const test = `${name} ${index}`;
    const points: Record<string, number[]> = {};
    for (const block of blocks) {
      const [, spelling = "", first, last] = BLOCK.exec(block) ?? [];
      const file = resolveFrameFile(spelling, { ...project, files: snapshot.files });
      if (!file) continue;
      const length = Math.min(Number(last) - Number(first) + 1, MAX_BLOCK_LENGTH);
      points[file] ??= [];
      points[file].push(...Array.from({ length }, (_, offset) => (Number(first) + offset) * POINTS_PER_LINE));
    }
    return [
      { kind: "step", test, points },
      { kind: "outcome", test, name, status: exitStatus === "0" ? "passed" : "failed" },
    ];
  });
}
