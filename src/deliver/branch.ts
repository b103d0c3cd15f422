import { SetupError } from "../core/errors.ts";
import type { Patch } from "../core/patch.ts";
import { firstLine } from "../core/text.ts";
import { findProgram } from "../sandbox/find-program.ts";
import { GitError, git, gitLine, tryGit } from "../workspace/git.ts";
import type { Project } from "../workspace/project.ts";
import { assertPathsStayInside } from "./patch-paths.ts";
import { writePatchedTree } from "./tree.ts";
import { withoutHooks } from "./user-git.ts";

export type Branch = { branch: string; commit: string };

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "reference-transaction", "post-commit"];

/** For use before a run, so that no time or money goes into a fix that cannot be delivered. */
export function assertCanBranch({ root, repository }: Project): void {
  if (!repository) {
    throw new SetupError(`${root} is not a git repository, so darn cannot make a branch.`, "Use `--apply`.");
  }
  if (!repository.head) {
    throw new SetupError(`${root} has no commit for a branch to start from.`, "Commit first, or use `--apply`.");
  }
}

/** Makes a new branch: HEAD and one commit that holds the patch. The work tree and the index are not touched. */
export async function commitToBranch(
  project: Project,
  patch: Patch,
  { name, message }: { name: string; message: string },
): Promise<Branch & { skippedHooks: string[] }> {
  assertCanBranch(project);
  assertPathsStayInside(patch);
  await assertNameIsFree(project, name);
  const asGit = withoutHooks(project);
  try {
    const head = await gitLine(["rev-parse", "--verify", "HEAD"], asGit);
    const tree = await writePatchedTree(project, head, patch);
    const commit = await gitLine(["commit-tree", "--no-gpg-sign", "-p", head, tree], {
      ...withoutHooks(project, await missingIdentity(project)),
      input: `${message.replaceAll("\0", "").trim()}\n`,
    });
    // The empty old value makes git refuse if another run has taken the name meanwhile.
    await git(["update-ref", "-m", "darn: created", `refs/heads/${name}`, commit, ""], asGit);
    return { branch: name, commit, skippedHooks: await installedHooks(project) };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new SetupError(`The branch ${name} could not be made (${firstLine(error.stderr)}).`, "Use `--apply`.");
  }
}

/** Undoes `commitToBranch`. A branch that is already gone is no error. */
export async function deleteBranch(project: Project, { branch, commit }: Branch): Promise<void> {
  assertCanBranch(project);
  const asGit = withoutHooks(project);
  const tip = await tipOf(project, branch);
  if (tip === null) return;
  const byHand = `To delete it anyway, use \`git branch -D\`.`;
  if (tip !== commit) throw new SetupError(`The branch ${branch} has moved since darn made it.`, byHand);
  const worktrees = await gitLine(["worktree", "list", "--porcelain"], asGit);
  if (worktrees.split("\n").includes(`branch refs/heads/${branch}`)) {
    throw new SetupError(`The branch ${branch} is checked out.`, "Switch to another branch first.");
  }
  await git(["update-ref", "-d", `refs/heads/${branch}`, commit], asGit);
}

async function assertNameIsFree(project: Project, name: string): Promise<void> {
  // git prints the branch that it takes the name to mean, which for `@{-1}` is another.
  const { status, stdout } = await tryGit(["check-ref-format", "--branch", name], withoutHooks(project));
  if (status !== 0 || stdout.toString() !== `${name}\n`) {
    throw new SetupError(`"${name}" is not a valid name for a branch.`, "Choose another name.");
  }
  if (await tipOf(project, name)) throw new SetupError(`The branch ${name} already exists.`, "Choose another name.");
}

async function tipOf(project: Project, branch: string): Promise<string | null> {
  const { stdout } = await tryGit(["show-ref", "--verify", "--hash", `refs/heads/${branch}`], withoutHooks(project));
  return stdout.toString().trim() || null;
}

/** darn signs for whichever of author and committer the user has not configured. */
async function missingIdentity({ root }: Project): Promise<NodeJS.ProcessEnv> {
  const env: NodeJS.ProcessEnv = {};
  for (const role of ["AUTHOR", "COMMITTER"]) {
    const { status } = await tryGit(["var", `GIT_${role}_IDENT`], { cwd: root, settings: ["user.useConfigOnly=true"] });
    if (status !== 0) Object.assign(env, { [`GIT_${role}_NAME`]: "darn", [`GIT_${role}_EMAIL`]: "darn@localhost" });
  }
  return env;
}

export async function installedHooks({ root }: Project): Promise<string[]> {
  const folder = await gitLine(["rev-parse", "--git-path", "hooks"], { cwd: root });
  return COMMIT_HOOKS.filter((hook) => findProgram(`${folder}/${hook}`, "", root));
}
