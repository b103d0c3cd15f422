import { createHash } from "node:crypto";

/** For a symlink, `bytes` is its target. */
export type FileState = { kind: "file" | "executable" | "symlink"; bytes: Buffer };

/** `path` is relative to the project's root. A null state means that the file does not exist. */
export type FileChange = { path: string; before: FileState | null; after: FileState | null };

/** Whole files rather than hunks, so that applying, undoing and spotting a conflict need no matching. */
export type Patch = readonly FileChange[];

export function sameState(one: FileState | null, other: FileState | null): boolean {
  return one && other ? one.kind === other.kind && one.bytes.equals(other.bytes) : one === other;
}

export function reversePatch(patch: Patch): Patch {
  return patch.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** Both patches, which share one baseline. Where both change a file, `top` wins. */
export function overlayPatch(bottom: Patch, top: Patch): Patch {
  const covered = new Set(top.map((change) => change.path));
  return [...bottom.filter((change) => !covered.has(change.path)), ...top].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** What turns the files of one state of the work into those of a later one. Both are patches on the snapshot. */
export function changesBetween(earlier: Patch, later: Patch): Patch {
  const originals = new Map([...earlier, ...later].map(({ path, before }) => [path, before]));
  const [was, is] = [earlier, later].map(
    (patch) => new Map([...originals, ...patch.map(({ path, after }) => [path, after] as const)]),
  );
  return [...originals.keys()]
    .map((path) => ({ path, before: was?.get(path) ?? null, after: is?.get(path) ?? null }))
    .filter(({ before, after }) => !sameState(before, after));
}

/** Equal for two patches that leave the project in the same state. */
export function patchKey(patch: Patch): string {
  const hash = createHash("sha256");
  for (const { path, after } of overlayPatch([], patch)) {
    hash.update(`${path}\0${after?.kind}\0${after?.bytes.length}\0`).update(after?.bytes ?? "");
  }
  return hash.digest("hex");
}

export function textOf(state: FileState | null): string {
  return state?.bytes.toString() ?? "";
}

/** The change, but ending in this text. */
export function withText(change: FileChange, text: string): FileChange {
  return { ...change, after: { kind: change.after?.kind ?? "file", bytes: Buffer.from(text) } };
}
