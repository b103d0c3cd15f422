import { basename, dirname, parse, relative } from "node:path";
import { showCommand } from "../../core/command.ts";
import { type FileChange, type Patch, textOf } from "../../core/patch.ts";
import { mentions } from "../../core/text.ts";
import { languageOf, needsImports } from "../../languages/index.ts";
import { MAX_PARSED_FILE_SIZE } from "../../languages/parse.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { TidyingOptions } from "./options.ts";

/** Names that nobody gives to a part of a project: `scratch2.py`, `repro_bug.js`. */
const NAMED_AS_SCRATCH = /^(scratch|repro(duce)?)([\d._-]|$)|^tmp\d*\./i;
const BACKUP = /\.(orig|rej|bak|tmp)$/;
/** Names that a real part may have too: `debug_toolbar.py`, `temp_sensor.js`. */
const MAY_BE_SCRATCH = /(^|[._-])(debug|te?mp|try|probe)\d*([._-]|$)/i;
/** Tools find these by their names alone. */
const FOUND_BY_NAME = /^(\.|__|setup\.|manage\.|[A-Z]{2})|config|file\./;
/** Code that offers something to other code. */
const DEFINES = /^\s*(export|def|async|class|function|func|fn|pub|public)\b|\bexports\b|^\w+\(\) ?\{|^[A-Z_]+ ?=/m;
const IMPORT = /^.*\b(import|from|require|mod|use|source|include)\b.*$/gm;

/** A new file that was made only to look at the bug: it was not moved or asked for, and nothing refers to it. */
export function isScratch(change: FileChange, patch: Patch, options: TidyingOptions): boolean {
  const { path, before } = change;
  if (before || isTestFile(path) || mayBeMoved(change, patch)) return false;
  return looksLikeScratch(change, options) && !isAskedFor(path, options.request) && !isUsed(path, patch, options);
}

/** A moved file may have been rewritten too, so any new file beside a deleted one may be all that is left of it. */
export function mayBeMoved({ path, after }: FileChange, patch: Patch): boolean {
  const linesOf = (text: string): string[] => text.match(/\S.*\S/g) ?? [];
  const lines = linesOf(textOf(after));
  return patch.some((other) => {
    if (!other.before || other.path === path) return false;
    if (!other.after) return true;
    const left = new Set(linesOf(textOf(other.after)));
    const removed = new Set(linesOf(textOf(other.before)).filter((line) => !left.has(line)));
    return lines.filter((line) => removed.has(line)).length > lines.length / 2;
  });
}

function looksLikeScratch({ path, after }: FileChange, { workspace, failure, request }: TidyingOptions): boolean {
  const name = basename(path);
  const { root, cwd } = workspace.project;
  // Deeper down, a file may be a migration or a plugin that is found by its folder.
  const isAtTop = [".", relative(root, cwd)].includes(dirname(path));
  const isThrowaway = needsImports(path) && !FOUND_BY_NAME.test(name) && !DEFINES.test(textOf(after));
  if (BACKUP.test(name)) return true;
  if (NAMED_AS_SCRATCH.test(name)) return isAtTop || isThrowaway;
  // "Add a script that…" may be said in any human language, so any request at all may ask for one.
  const isUnasked = failure !== null && request === "";
  if (MAY_BE_SCRATCH.test(name))
    return failure !== null && (isThrowaway || (isAtTop && isUnasked && !/^\./.test(name)));
  return isUnasked && isAtTop && isThrowaway;
}

function isAskedFor(path: string, request: string): boolean {
  const words = parse(path).name.toLowerCase().split(/[._-]/);
  const text = request.toLowerCase();
  return request.includes(basename(path)) || words.every((word) => mentions(text, word));
}

function isUsed(path: string, patch: Patch, { workspace: { snapshot }, failure }: TidyingOptions): boolean {
  const isSmall = (file: string): boolean => snapshot.sizeOf(file) <= MAX_PARSED_FILE_SIZE;
  const others = patch.filter((change) => change.path !== path);
  const texts = [...others.map(({ after }) => textOf(after)), showCommand(failure?.check.command ?? [])];
  const isIn = (text: string | null): boolean => refersTo(text ?? "", path);
  return texts.some(isIn) || [...snapshot.files].some((file) => isSmall(file) && isIn(snapshot.text(file)));
}

/** By its file name, as a module in an import, or as the class that it is named for. */
export function refersTo(text: string, path: string): boolean {
  const { base, name } = parse(path);
  if (!text.includes(name)) return false;
  const isClass = /^[A-Z][a-z]/.test(name) && languageOf(path);
  return mentions(text, isClass ? name : base) || (text.match(IMPORT) ?? []).some((line) => mentions(line, name));
}
