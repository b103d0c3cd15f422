import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../core/errors.ts";
import type { FileChange, FileState, Patch } from "../core/patch.ts";
import { foldersAbove } from "../core/paths.ts";
import { listOf } from "../core/text.ts";
import { GIT_MODES } from "../workspace/diff.ts";
import { withTemporaryFolder } from "../workspace/files.ts";
import { type GitOptions, git, gitLine, mergeFile, type TreeEntry, treeEntries } from "../workspace/git.ts";
import type { Project } from "../workspace/project.ts";
import { withoutHooks } from "./user-git.ts";

type Entries = ReadonlyMap<string, TreeEntry>;

const SUBMODULE_MODE = "160000";

/** Stores the tree of `head` with only the patch's changes, through an index of its own, and gives its id. */
export async function writePatchedTree(project: Project, head: string, patch: Patch): Promise<string> {
  const inHead = await treeEntries(head, withoutHooks(project));
  refuseNestedRepositories(project, inHead, patch);
  return withTemporaryFolder(join(tmpdir(), "darn-branch-"), async (scratch) => {
    const asGit = withoutHooks(project, { GIT_INDEX_FILE: join(scratch, "index") });
    await git(["read-tree", head], asGit);
    const conflicts = collisions(inHead, patch);
    const updates: string[] = [];
    for (const change of patch) {
      const entry = await carryOntoHead(change, inHead.get(change.path), asGit, scratch);
      if (entry === "conflict") conflicts.add(change.path);
      else if (entry === "deleted") updates.unshift(`0 ${"0".repeat(head.length)}\t${change.path}\0`);
      else updates.push(`${entry.mode} ${entry.id}\t${change.path}\0`);
    }
    if (conflicts.size > 0) {
      throw new SetupError(
        `The patch builds on uncommitted work in ${listOf([...conflicts])}, which a branch must not include.`,
        "Commit that work first, or use `--apply`.",
      );
    }
    await git(["update-index", "-z", "--index-info"], { ...asGit, input: updates.join("") });
    return gitLine(["write-tree"], asGit);
  });
}

function refuseNestedRepositories({ root }: Project, inHead: Entries, patch: Patch): void {
  const isRepository = (folder: string): boolean =>
    inHead.get(folder)?.mode === SUBMODULE_MODE || existsSync(join(root, folder, ".git"));
  const nested = patch.map(({ path }) => path).filter((path) => foldersAbove(path).some(isRepository));
  if (nested.length === 0) return;
  throw new SetupError(
    `The patch changes ${listOf(nested)} inside a submodule, which a commit in this repository cannot hold.`,
    "Use `--apply`, and commit in the submodule.",
  );
}

/** New files that would push out a file of HEAD, because the user has turned it into a folder or the other way round. */
function collisions(inHead: Entries, patch: Patch): Set<string> {
  const deleted = new Set(patch.filter(({ after }) => !after).map(({ path }) => path));
  const files = new Set([...inHead.keys()].filter((path) => !deleted.has(path)));
  const folders = new Set([...files].flatMap(foldersAbove));
  const added = patch.filter(({ before }) => !before).map(({ path }) => path);
  return new Set(added.filter((path) => folders.has(path) || foldersAbove(path).some((folder) => files.has(folder))));
}

/** What a path holds in the new commit, or that its change cannot be told apart from the user's uncommitted work. */
type CarriedEntry = TreeEntry | "deleted" | "conflict";

/** Makes one change to HEAD's version of a file, which differs from `before` where the user has edited it. */
async function carryOntoHead(
  { path, before, after }: FileChange,
  inHead: TreeEntry | undefined,
  asGit: GitOptions,
  scratch: string,
): Promise<CarriedEntry> {
  if (Boolean(before) !== Boolean(inHead)) return "conflict";
  if (!after) return "deleted";

  const read = (id: string): Promise<Buffer> => git(["cat-file", "blob", id], asGit);
  const store = (input: Buffer, how = "--no-filters"): Promise<string> =>
    gitLine(["hash-object", "-w", "--stdin", how], { ...asGit, input });
  const storeConverted = ({ kind, bytes }: FileState): Promise<string> =>
    kind === "symlink" ? store(bytes) : store(bytes, `--path=${path}`);

  if (!before || !inHead) return { mode: GIT_MODES[after.kind], id: await storeConverted(after) };
  if ((before.kind === "symlink") !== (inHead.mode === GIT_MODES.symlink)) return "conflict";
  const mode = before.kind === after.kind ? inHead.mode : GIT_MODES[after.kind];
  const [beforeId, afterId] = [await storeConverted(before), await storeConverted(after)];
  if (beforeId === inHead.id) return { mode, id: afterId };

  const [head, base] = [await read(inHead.id), await read(beforeId)];
  // A file that was committed with CRLF keeps it, as it does under `git add`.
  const keepsCrlf = head.includes("\r\n") && withLineFeeds(before.bytes).equals(base);
  const [from, to] = keepsCrlf ? [before.bytes, after.bytes] : [base, await read(afterId)];
  const merged = from.equals(to) ? head : await mergeFile({ ours: head, base: from, theirs: to }, { cwd: scratch });
  return merged ? { mode, id: await store(merged) } : "conflict";
}

function withLineFeeds(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}
