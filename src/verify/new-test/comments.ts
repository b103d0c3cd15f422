import { type FileChange, type FileState, type Patch, textOf } from "../../core/patch.ts";
import { isCode, lexiconOf, PLAIN_LEXICON } from "../../languages/tokens.ts";

/**
 * The original files with the patch's new lines as comments, and the patched files with the lines that it removed.
 * Each runs as it would without them, and reads like the other. Null if the patch changes no such file.
 */
export function withLinesAsComments(changes: Patch): { original: Patch; patched: Patch } | null {
  const code = changes.filter(
    ({ path, before, after }) =>
      before &&
      after &&
      after.kind !== "symlink" &&
      isCode(path, textOf(after)) &&
      takesComments(textOf(before) + textOf(after)),
  );
  if (code.length === 0) return null;
  return {
    original: code.map((change) => commented(change, change.before, change.after)),
    patched: code.map((change) => commented(change, change.after, change.before)),
  };
}

/** What follows the code of a PHP page, a component or a Perl module with data is no comment. */
function takesComments(text: string): boolean {
  return !/\?>|<\/(script|template)>|^__(DATA|END)__/m.test(text);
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
