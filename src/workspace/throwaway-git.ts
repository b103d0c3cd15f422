import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, makeGitDirectory, tryGit, WITHOUT_USER_CONFIG } from "./git.ts";
import type { GitHistory } from "./history.ts";

const SHA_256 = "[core]\n\trepositoryFormatVersion = 1\n[extensions]\n\tobjectFormat = sha256\n";
const CONFIG = "[user]\n\tname = darn\n\temail = darn@localhost\n[core]\n\tquotePath = false\n[gc]\n\tauto = 0\n";

/** Makes `folder/.git`, for a copy. Commands may do as they like in it, because darn never reads it again. */
export function makeThrowawayGit(folder: string, history: GitHistory | null): void {
  const gitDir = join(folder, ".git");
  makeGitDirectory(gitDir);
  writeFileSync(join(gitDir, "config"), history?.repository.head?.length === 64 ? CONFIG + SHA_256 : CONFIG);
  if (!history) return;
  writeFileSync(join(gitDir, "objects/info/alternates"), `${history.objects}\n`);
  for (const [name, content] of history.files) writeFileSync(join(gitDir, name), content);
}

/**
 * Commits the user's uncommitted work in the throwaway directory, so that `git diff` there shows only the repair and
 * `git reset --hard` undoes only the repair. It runs outside the sandbox: call it before any command runs in the copy.
 */
export async function commitBaseline(copy: string, notInPatches: readonly string[]): Promise<void> {
  if (!existsSync(join(copy, ".git"))) makeThrowawayGit(copy, null);
  const options = { cwd: copy, env: { ...WITHOUT_USER_CONFIG, GIT_DIR: join(copy, ".git"), GIT_WORK_TREE: copy } };
  const patterns = notInPatches.map((path) => `/${path.replace(/[\\*?[\]]/g, "\\$&")}\n`);
  appendFileSync(join(copy, ".git/info/exclude"), ["__pycache__/\n", ...patterns].join(""));
  await tryGit(["add", "--all"], options);
  const commit = await tryGit(["commit", "--quiet", "--message", "Uncommitted work, as darn found it"], options);
  // Status 1 means that there was nothing to commit. Anything worse is an index that git cannot use here.
  if (commit.status !== 0 && commit.status !== 1) await git(["read-tree", "--empty"], options);
}
