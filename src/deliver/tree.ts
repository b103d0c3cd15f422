import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../core/errors.ts";
import type { Patch } from "../core/patch.ts";
import { foldersAbove } from "../core/paths.ts";
import { listOf } from "../core/text.ts";
import { withTemporaryFolder } from "../workspace/files.ts";
import { git, gitLine, type TreeEntry, treeEntries } from "../workspace/git.ts";
import type { Project } from "../workspace/project.ts";
import { carryOntoHead } from "./carry.ts";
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
    const entangled = collisions(inHead, patch);
    const updates: string[] = [];
    for (const change of patch) {
      const entry = await carryOntoHead(change, inHead.get(change.path), asGit, scratch);
      if (entry === "entangled") entangled.add(change.path);
      else if (entry === "deleted") updates.unshift(`0 ${"0".repeat(head.length)}\t${change.path}\0`);
      else updates.push(`${entry.mode} ${entry.id}\t${change.path}\0`);
    }
    if (entangled.size > 0) {
      throw new SetupError(
        `The patch builds on uncommitted work in ${listOf([...entangled])}, which a branch must not include.`,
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
