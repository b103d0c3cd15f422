import { Snapshot } from "../../src/workspace/snapshot.ts";

/** A snapshot of these files that needs no disk and no process. */
export function snapshotOf(files: Record<string, string | Buffer>, root = "/project", cwd = root): Snapshot {
  const empty = new Snapshot({ root, cwd }, "/nonexistent");
  return empty.withPatch(Object.entries(files).map(([path, text]) => empty.change(path, Buffer.from(text))));
}
