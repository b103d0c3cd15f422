import { mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../core/errors.ts";
import { type Patch, sameState } from "../../core/patch.ts";
import { firstLine, unique } from "../../core/text.ts";
import { discardTree, readState, statsOf, writeState } from "../../workspace/files.ts";
import { type GitResult, makeGitDirectory, tryGit, WITHOUT_USER_CONFIG } from "../../workspace/git.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { alteredSpaces, hiddenDiff } from "./damage.ts";
import { type PathPrefix, pathsOf, prefixOf, refuseEscapingLink, refuseForeignPath } from "./paths.ts";
import { type PatchSection, readSections } from "./sections.ts";

const MAX_MEBIBYTES = 32;
const MAX_SECTIONS = 2000;
const HOW_TO_MAKE = "Give the output of `git diff --binary`, `git format-patch` or `diff -u`.";

/** What a patch file does to the project as it is. Throws a SetupError for one that cannot be judged. */
export async function readPatchFile(workspace: Workspace, bytes: Buffer): Promise<Patch> {
  const sections = usableSections(bytes);
  const prefix = prefixOf(sections, workspace);
  const home = mkdtempSync(join(workspace.dir, "patch-"));
  const tree = join(home, "tree");
  try {
    mkdirSync(tree);
    makeGitDirectory(join(home, "git"));
    const named = unique(sections.flatMap((section) => pathsOf(section, prefix)));
    const known = named.filter((path) => workspace.snapshot.files.has(path));
    for (const path of known) writeState(tree, path, workspace.snapshot.read(path));
    for (const section of sections) await apply(section, prefix, home, workspace);

    const patch = unique([...known, ...filesUnder(tree)])
      .sort()
      .map((path) => ({ path, before: workspace.snapshot.read(path), after: readState(join(tree, path)) }))
      .filter(({ before, after }) => !sameState(before, after));
    if (patch.length === 0) throw new SetupError("The patch is empty: it changes no file.", HOW_TO_MAKE);
    for (const change of patch) {
      refuseForeignPath(change.path, workspace);
      refuseEscapingLink(change);
    }
    return patch;
  } finally {
    discardTree(home);
  }
}

function usableSections(bytes: Buffer): PatchSection[] {
  const tooLarge = (limit: string): SetupError =>
    new SetupError(`The patch is over the limit of ${limit}.`, "Leave generated files out of it.");
  if (bytes.length > MAX_MEBIBYTES * 2 ** 20) throw tooLarge(`${MAX_MEBIBYTES} MiB`);
  const sections = readSections(bytes);
  if (sections.length > MAX_SECTIONS) throw tooLarge(`${MAX_SECTIONS} files`);
  if (sections.length === 0) {
    throw hiddenDiff(bytes) ?? new SetupError("The patch is empty, or is not a unified diff.", HOW_TO_MAKE);
  }
  if (sections.some((section) => section.lacksContent)) {
    throw new SetupError(
      "The patch says that a binary file differs, but not how.",
      "Make it with `git diff --binary`.",
    );
  }
  return sections;
}

async function apply(section: PatchSection, prefix: PathPrefix, home: string, workspace: Workspace): Promise<void> {
  const tree = join(home, "tree");
  const paths = pathsOf(section, prefix);
  // `diff -u main.py.orig main.py` names one file twice.
  const path = paths.find((candidate) => statsOf(join(tree, candidate))) ?? paths[0] ?? "";
  const isGit = section.header.length > 0;
  for (const written of isGit ? paths : [path]) refuseForeignPath(written, workspace);

  const quoted = Buffer.from(path).toString("latin1").replace(/["\\]/g, "\\$&");
  const side = (name: string | null): string => (name === null ? "/dev/null" : `"x/${quoted}"`);
  const header = isGit ? section.header : [`--- ${side(section.oldName)}`, `+++ ${side(section.newName)}`];
  const where = isGit ? [`-p${prefix.level}`, ...(prefix.base ? [`--directory=${prefix.base}`] : [])] : [];
  const env = { ...WITHOUT_USER_CONFIG, GIT_DIR: join(home, "git"), GIT_WORK_TREE: tree };
  const hasContext = section.hunks.some((line) => line.startsWith(" "));
  const attempt = async (...flags: string[]): Promise<GitResult | null> => {
    let firstFailure: GitResult | null = null;
    for (const hunks of lineEndingsFor(section.hunks)) {
      const input = Buffer.from(`${[...header, ...hunks].join("\n")}\n`, "latin1");
      const args = ["apply", "--whitespace=nowarn", ...(hasContext ? [] : ["--unidiff-zero"]), ...where, ...flags];
      const result = await tryGit(args, { cwd: tree, env, input });
      if (result.status === 0) return null;
      firstFailure ??= result;
    }
    return firstFailure;
  };

  const failure = await attempt();
  if (!failure) return;
  if (!(await attempt("--reverse", "--check"))) {
    throw new SetupError(
      `The patch is already applied to ${path}.`,
      "darn judges a patch against the unpatched tree: undo it there first, or give no patch to have your uncommitted changes judged.",
    );
  }
  const cause = firstLine(failure.stderr).replace(/^(error|fatal): /, "");
  const file = readState(join(tree, path))?.bytes.toString("latin1") ?? "";
  throw (
    alteredSpaces(path, section.hunks, file) ??
    new SetupError(`The patch does not apply to ${path} (${cause}).`, "Make it against the project's present files.")
  );
}

/** The hunks as they are, then for a file with CRLF endings, then for one with LF. */
function lineEndingsFor(hunks: readonly string[]): string[][] {
  const bare = hunks.map((line) => line.replace(/\r$/, "") || " ");
  const hasEnding = (line: string, index: number): boolean => /^[ +-]/.test(line) && !bare[index + 1]?.startsWith("\\");
  return [[...hunks], bare.map((line, index) => (hasEnding(line, index) ? `${line}\r` : line)), bare];
}

/** Never follows a symlink. */
function filesUnder(root: string, prefix = ""): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(root, `${prefix}${entry.name}/`) : [prefix + entry.name],
  );
}
