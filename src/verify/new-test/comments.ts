import { type FileChange, type FileState, type Patch, textOf } from "../../core/patch.ts";
import { isCode, lexiconOf, PLAIN_LEXICON } from "../../languages/tokens.ts";

/** What follows the code of a PHP page, a component or a Perl module with data is no comment. */
const ENDS_IN_TEXT = /\?>|<\/(script|template)>|^__(DATA|END)__/m;

/**
 * The original files with the patch's new lines as comments, and the patched files with the lines that it removed.
 * Each runs as it would without them, and reads like the other. Null if the patch changes no such file.
 */
export function withLinesAsComments(changes: Patch): { original: Patch; patched: Patch } | null {
  const code = changes.filter(({ path, before, after }) => {
    const isEdited = before && after && after.kind !== "symlink";
    return isEdited && isCode(path, textOf(after)) && !ENDS_IN_TEXT.test(textOf(before) + textOf(after));
  });
  if (code.length === 0) return null;
  return {
    original: code.map((change) => commented(change, change.before, change.after)),
    patched: code.map((change) => commented(change, change.after, change.before)),
  };
}

function commented(change: FileChange, state: FileState | null, other: FileState | null): FileChange {
  const own = new Set(textOf(state).split(/\r?\n/));
  const lines = textOf(other)
    .split(/\r?\n/)
    .filter((line) => !own.has(line) && !line.endsWith("\\"));
  const { opening, closing = "" } = (lexiconOf(change.path) ?? PLAIN_LEXICON).comment;
  const comments = Buffer.from(`\n${lines.map((line) => `${opening} ${line}${closing}\n`).join("")}`);
  return { ...change, after: state && { ...state, bytes: Buffer.concat([state.bytes, comments]) } };
}
