import { join } from "node:path";
import { type FileChange, type FileState, type Patch, sameState } from "../core/patch.ts";
import { unique } from "../core/text.ts";
import type { WorkspaceBase } from "./base.ts";
import { withTemporaryFolder } from "./files.ts";
import { mergeFile, WITHOUT_USER_CONFIG } from "./git.ts";

/** `conflicts` are their changes, from the base, that were left out. `taken` are the paths of the others. */
type Merge = { patch: FileChange[]; taken: string[]; conflicts: FileChange[] };

/** Brings into `ours` what `theirs` changed since `base`. All three are patches on the snapshot. */
export async function mergePatches(
  { snapshot, dir }: Pick<WorkspaceBase, "snapshot" | "dir">,
  sides: Record<"base" | "ours" | "theirs", Patch>,
): Promise<Merge> {
  const merge: Merge = { patch: [], taken: [], conflicts: [] };
  for (const path of unique(Object.values(sides).flatMap((patch) => patch.map((change) => change.path))).sort()) {
    const before = snapshot.read(path);
    const stateIn = (patch: Patch): FileState | null =>
      (patch.find((change) => change.path === path) ?? { after: before }).after;
    const [base, ours, theirs] = [stateIn(sides.base), stateIn(sides.ours), stateIn(sides.theirs)];

    const merged = await mergeStates(dir, base, ours, theirs);
    if (merged === "conflict") merge.conflicts.push({ path, before: base, after: theirs });
    else if (!sameState(base, theirs)) merge.taken.push(path);
    const after = merged === "conflict" ? ours : merged;
    if (!sameState(before, after)) merge.patch.push({ path, before, after });
  }
  return merge;
}

async function mergeStates(
  spareFolder: string,
  base: FileState | null,
  ours: FileState | null,
  theirs: FileState | null,
): Promise<FileState | null | "conflict"> {
  if (sameState(base, theirs) || sameState(ours, theirs)) return ours;
  if (sameState(base, ours)) return theirs;
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ kind }) => kind === "symlink")) return "conflict";

  const bytes = await withTemporaryFolder(join(spareFolder, "merge-"), (cwd) =>
    mergeFile({ base: base.bytes, ours: ours.bytes, theirs: theirs.bytes }, { cwd, env: WITHOUT_USER_CONFIG }),
  );
  return bytes ? { kind: ours.kind === base.kind ? theirs.kind : ours.kind, bytes } : "conflict";
}
