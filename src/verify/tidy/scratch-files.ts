import { basename, dirname, join, parse, relative } from "node:path";
import { LARGEST_PARSED_FILE } from "../../code/parse.ts";
import { isTestFile } from "../../code/test-files.ts";
import { showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import { type FileChange, type Patch, textOf } from "../../core/patch.ts";
import { mentions } from "../../core/text.ts";
import { statsOf } from "../../workspace/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const NAMED_AS_SCRATCH =
  /(^|[/._-])(scratch|debug|te?mp|repro(duce)?|try|probe|notes|out(put)?|backup|old)\d*([/._-]|$)/i;
/** Tools find these by their names alone. */
const FOUND_BY_NAME =
  /^(\.|__|py\.typed|setup\.|requirements|package|go\.|pom\.|[A-Z]{2}|\w+file$)|config|\.(toml|ini|cfg|ya?ml|lock|go)$/;
const IMPORT = /^.*\b(import|from|require|mod|use|source|include)\b.*$/gm;

/**
 * A new file that nothing refers to, and that lies at the top of the project or is named as scratch. Deeper down, an
 * unnamed file may be a migration or a plugin that is found by its folder.
 */
export function isScratch(
  { path, before }: FileChange,
  patch: Patch,
  { project, snapshot }: Workspace,
  failure: Failure | null,
): boolean {
  if (before || isTestFile(path)) return false;
  const isAtTop = [".", relative(project.root, project.cwd)].includes(dirname(path));
  const isStray = failure !== null && isAtTop && !FOUND_BY_NAME.test(basename(path));
  if (!isStray && !NAMED_AS_SCRATCH.test(path)) return false;

  const isSmall = (file: string): boolean => (statsOf(join(snapshot.dir, file))?.size ?? 0) <= LARGEST_PARSED_FILE;
  const others = patch.filter((change) => change.path !== path);
  const texts = [...others.map(({ after }) => textOf(after)), showCommand(failure?.check.command ?? [])];
  return (
    !texts.some((text) => refersTo(text, path)) &&
    ![...snapshot.files].filter(isSmall).some((file) => refersTo(snapshot.text(file) ?? "", path))
  );
}

/** By its file name, as a module in an import, or as a Java class. */
export function refersTo(text: string, path: string): boolean {
  const { base, name, ext } = parse(path);
  if (!text.includes(name)) return false;
  return (
    mentions(text, ext === ".java" ? name : base) || (text.match(IMPORT) ?? []).some((line) => mentions(line, name))
  );
}
