import { type FileChange, type FileState, overlayPatch, type Patch, sameState } from "../core/patch.ts";

/** A file as the first `head` and the last `tail` bytes of its earlier state, with `bytes` between them. */
type FileSplice = FileState & { head: number; tail: number };

/**
 * How a patch differs from the one before it, in room that follows the size of the edit. `before` is left out where
 * the earlier patch has it. This is part of the journal's format.
 */
export type PatchStep = {
  changed: { path: string; before?: FileState | null; after: FileSplice | null }[];
  dropped: string[];
};

const NOTHING = Buffer.alloc(0);

export function stepBetween(earlier: Patch, later: Patch): PatchStep {
  const known = byPath(earlier);
  const changed = later.flatMap(({ path, before, after }): PatchStep["changed"] => {
    const was = known.get(path);
    known.delete(path);
    if (!was || !sameState(was.before, before)) return [{ path, before, after: spliceOf(before, after) }];
    return sameState(was.after, after) ? [] : [{ path, after: spliceOf(was.after, after) }];
  });
  return { changed, dropped: [...known.keys()] };
}

export function afterStep(earlier: Patch, { changed, dropped }: PatchStep): Patch {
  const known = byPath(earlier);
  const changes = changed.map(({ path, before, after }): FileChange => {
    if (before !== undefined) return { path, before, after: spliced(before, after) };
    const was = known.get(path);
    if (!was) throw new Error(`The journal lacks an earlier edit of ${path}.`);
    return { ...was, after: spliced(was.after, after) };
  });
  for (const path of dropped) known.delete(path);
  return overlayPatch([...known.values()], changes);
}

function byPath(patch: Patch): Map<string, FileChange> {
  return new Map(patch.map((change) => [change.path, change]));
}

function spliceOf(from: FileState | null, to: FileState | null): FileSplice | null {
  if (!to) return null;
  const [old, { kind, bytes }] = [from?.bytes ?? NOTHING, to];
  const shorter = Math.min(old.length, bytes.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === bytes[head]) head++;
  while (head + tail < shorter && old[old.length - tail - 1] === bytes[bytes.length - tail - 1]) tail++;
  return { kind, head, tail, bytes: bytes.subarray(head, bytes.length - tail) };
}

function spliced(from: FileState | null, splice: FileSplice | null): FileState | null {
  if (!splice) return null;
  const [old, { kind, head, tail, bytes }] = [from?.bytes ?? NOTHING, splice];
  return { kind, bytes: Buffer.concat([old.subarray(0, head), bytes, old.subarray(old.length - tail)]) };
}
