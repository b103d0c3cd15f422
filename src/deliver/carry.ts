import type { FileChange, FileState } from "../core/patch.ts";
import { GIT_MODES } from "../workspace/diff.ts";
import { type GitOptions, git, gitLine, mergeFile, type TreeEntry } from "../workspace/git.ts";

/** What a path holds in the new commit, or that its change cannot be told apart from the user's uncommitted work. */
type CarriedEntry = TreeEntry | "deleted" | "entangled";

/** Makes one change to HEAD's version of a file, which differs from `before` where the user has edited it. */
export async function carryOntoHead(
  { path, before, after }: FileChange,
  inHead: TreeEntry | undefined,
  asGit: GitOptions,
  scratch: string,
): Promise<CarriedEntry> {
  if (Boolean(before) !== Boolean(inHead)) return "entangled";
  if (!after) return "deleted";

  const read = (id: string): Promise<Buffer> => git(["cat-file", "blob", id], asGit);
  const store = (input: Buffer, how = "--no-filters"): Promise<string> =>
    gitLine(["hash-object", "-w", "--stdin", how], { ...asGit, input });
  const storeConverted = ({ kind, bytes }: FileState): Promise<string> =>
    kind === "symlink" ? store(bytes) : store(bytes, `--path=${path}`);

  if (!before || !inHead) return { mode: GIT_MODES[after.kind], id: await storeConverted(after) };
  if ((before.kind === "symlink") !== (inHead.mode === GIT_MODES.symlink)) return "entangled";
  const mode = before.kind === after.kind ? inHead.mode : GIT_MODES[after.kind];
  const [beforeId, afterId] = [await storeConverted(before), await storeConverted(after)];
  if (beforeId === inHead.id) return { mode, id: afterId };

  const [head, base] = [await read(inHead.id), await read(beforeId)];
  // A file that was committed with CRLF keeps it, as it does under `git add`.
  const keepsCrlf = head.includes("\r\n") && withLineFeeds(before.bytes).equals(base);
  const [from, to] = keepsCrlf ? [before.bytes, after.bytes] : [base, await read(afterId)];
  const merged = from.equals(to) ? head : await mergeFile({ ours: head, base: from, theirs: to }, { cwd: scratch });
  return merged ? { mode, id: await store(merged) } : "entangled";
}

function withLineFeeds(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}
