import { SetupError } from "../core/errors.ts";
import { type FileState, type Patch, sameState } from "../core/patch.ts";
import { isWithin } from "../core/paths.ts";
import { listOf } from "../core/text.ts";
import type { WorkspaceBase } from "./base.ts";
import { GIT_MODES } from "./diff.ts";
import { isCache, isDebris } from "./file-kinds.ts";
import { type GitOptions, nulSeparated, treeEntries, tryGit } from "./git.ts";
import type { Project } from "./project.ts";
import { isSecret } from "./secret-files.ts";

const MAX_FILES = 2000;
const GIVE_A_PATCH = "Or give a patch to judge, with `--patch FILE`.";

type CommittedFile = { kind: FileState["kind"]; id: string };

/** Staged, unstaged and untracked work, as a patch to HEAD. What no patch may change, such as a secret, is left out. */
export async function uncommittedChanges(workspace: WorkspaceBase): Promise<Patch> {
  const patch = await changesIn(workspace, []);
  if (patch.length > 0) return patch;
  const { root } = workspace.project;
  throw new SetupError(`${root} has no uncommitted changes to judge.`, `Make the fix first. ${GIVE_A_PATCH}`);
}

/** The same, with the edits that the user has told git to overlook. It may be empty. */
export async function differencesFromHead(workspace: WorkspaceBase): Promise<Patch> {
  const overlooked = await overlookedFiles(workspace.project);
  return changesIn(
    workspace,
    overlooked.filter((path) => workspace.snapshot.files.has(path)),
  );
}

/** HEAD, if the user's tree surely holds nothing else but ignored files. */
export async function headIfClean(project: Project): Promise<string | null> {
  const flags = ["--porcelain", "--untracked-files=normal", "--ignore-submodules=none"];
  const [{ status, stdout }, overlooked] = await Promise.all([
    tryGit(["status", ...flags], asGitIn(project)),
    overlookedFiles(project),
  ]);
  return status === 0 && stdout.length + overlooked.length === 0 ? (project.repository?.head ?? null) : null;
}

/** Changes in a submodule cannot be taken out of a copy. */
export async function assertSubmodulesAreCommitted(project: Project): Promise<void> {
  const flags = ["--porcelain=v2", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked"];
  const lines = nulSeparated(await throughFilters(["status", ...flags], asGitIn(project), "the uncommitted changes"));
  const changed = lines.flatMap((line) => /^1 \S\S S(?:\S+ ){6}(.*)/s.exec(line)?.[1] ?? []);
  if (changed.length === 0) return;
  throw new SetupError(
    `The submodule ${listOf(changed)} has uncommitted changes, so the patch cannot be judged without them.`,
    "Commit them, or run `git submodule update`, or use `--apply`.",
  );
}

/** Those of `paths` that a commit or a tree holds, as a checkout would write them. */
export async function committedStates(
  project: Project,
  tree: string,
  paths: readonly string[],
): Promise<Map<string, FileState>> {
  const asGit = asGitIn(project);
  const states = new Map<string, FileState>();
  for (const [path, entry] of await filesOf(tree, asGit)) {
    if (paths.includes(path)) states.set(path, await checkOut(path, entry, asGit));
  }
  return states;
}

function asGitIn({ root }: Project): GitOptions {
  return { cwd: root, settings: ["core.fsmonitor=false"] };
}

/** Those marked `--assume-unchanged` or `--skip-worktree`. */
async function overlookedFiles(project: Project): Promise<string[]> {
  const { stdout } = await tryGit(["ls-files", "-v", "-z"], asGitIn(project));
  return nulSeparated(stdout).flatMap((line) => (/^[a-zS] /.test(line) ? line.slice("S ".length) : []));
}

async function changesIn(workspace: WorkspaceBase, overlooked: readonly string[]): Promise<Patch> {
  const { project, snapshot, inventory } = workspace;
  const head = project.repository?.head;
  if (!head) {
    throw new SetupError(`${project.root} has no commit to judge changes against.`, `Commit first. ${GIVE_A_PATCH}`);
  }
  const asGit = asGitIn(project);
  const [committed, touched] = await Promise.all([filesOf(head, asGit), touchedFiles(asGit)]);
  const outside = [...inventory.ignoredFolders, ...inventory.secrets, ...inventory.nestedRepositories];
  const isPatchable = (path: string): boolean =>
    !snapshot.ignoredFiles.has(path) &&
    // How git's output reads where a name is not UTF-8.
    (snapshot.files.has(path) || !path.includes("\uFFFD")) &&
    !isCache(path) &&
    !isSecret(path, true) &&
    !workspace.isDenied?.(path) &&
    !outside.some((other) => isWithin(other, path));
  const added = [...snapshot.files].filter((path) => !committed.has(path) && !isDebris(path));
  const edited = [...touched, ...overlooked].filter((path) => committed.has(path));
  const paths = [...edited, ...added].filter(isPatchable).sort();
  if (paths.length > MAX_FILES) {
    throw new SetupError(
      `The uncommitted changes are over the limit of ${MAX_FILES} files.`,
      "Add generated files to .gitignore.",
    );
  }

  const patch = [];
  for (const path of new Set(paths)) {
    const entry = committed.get(path);
    const change = { path, before: entry ? await checkOut(path, entry, asGit) : null, after: snapshot.read(path) };
    if (!sameState(change.before, change.after)) patch.push(change);
  }
  return patch;
}

/** Submodules are left out. */
async function filesOf(commit: string, asGit: GitOptions): Promise<Map<string, CommittedFile>> {
  const kinds = Object.keys(GIT_MODES) as CommittedFile["kind"][];
  const entries = [...(await treeEntries(commit, asGit))].flatMap(([path, { mode, id }]) => {
    const kind = kinds.find((candidate) => GIT_MODES[candidate] === mode);
    return kind ? [[path, { kind, id }] as const] : [];
  });
  return new Map(entries);
}

/** Unlike `git diff`, `git status` can be kept from writing the user's index. */
async function touchedFiles(asGit: GitOptions): Promise<string[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules"];
  return nulSeparated(await throughFilters(["status", ...flags], asGit, "the uncommitted changes")).map((line) =>
    line.slice("XY ".length),
  );
}

/** The bytes that a checkout would write, so that converted line endings are no part of the patch. */
async function checkOut(path: string, { kind, id }: CommittedFile, asGit: GitOptions): Promise<FileState> {
  const form = kind === "symlink" ? ["blob"] : ["--filters", `--path=${path}`];
  return { kind, bytes: await throughFilters(["cat-file", ...form, id], asGit, `${path} as it was committed`) };
}

/** Where a filter that is not `required` fails, git says so, exits with 0 and gives the unfiltered bytes. */
async function throughFilters(args: readonly string[], asGit: GitOptions, what: string): Promise<Buffer> {
  const { status, stdout, stderr } = await tryGit(args, asGit);
  if (status === 0 && !/^error: .*filter/m.test(stderr)) return stdout;
  throw new SetupError(
    `git cannot read ${what} (${stderr.replaceAll("\n", "; ")}).`,
    `If it names a filter, such as that of Git LFS or git-crypt, install or unlock it. ${GIVE_A_PATCH}`,
  );
}
