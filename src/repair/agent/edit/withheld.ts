import { type Patch, textOf } from "../../../core/patch.ts";
import { addsMask, MASK, type Secrets } from "../../../core/secrets/index.ts";
import type { Copy } from "../../../workspace/copy.ts";
import { ToolError } from "../tools/tool.ts";

/** A file's text to edit, and the way from the edited text back to the real one. */
type MaskedText = { shown: string; restore(edited: string): string };

/**
 * Lets an edit span a masked value, such as a key-shaped fixture. Where the model's text quotes the mask, the edit is
 * made to the masked file, and each value then goes back where it stood.
 */
export function asTheModelSees(text: string, modelsText: string, secrets: Secrets): MaskedText {
  if (!modelsText.includes(MASK) || text.includes(MASK)) return { shown: text, restore: (edited) => edited };
  const shown = secrets.mask(text);
  const pieces = shown.split(MASK);
  return {
    shown,
    restore(edited) {
      const kept = edited.split(MASK);
      // With several values, only what stands before each says which is which.
      const isInOrder = pieces.length <= 2 || leadsOf(kept) === leadsOf(pieces);
      if (kept.length !== pieces.length || !isInOrder) {
        throw new ToolError(
          `Nothing was changed: "${MASK}" stands for a value that you cannot see. Leave each where it is, and edit around it.`,
        );
      }
      const values = secrets.hiddenIn(text);
      return kept.map((piece, index) => piece + (values[index] ?? "")).join("");
    },
  };
}

function leadsOf(pieces: readonly string[]): string {
  return pieces
    .slice(0, -1)
    .map((piece) => piece.slice(piece.lastIndexOf("\n") + 1).trim())
    .join("\n");
}

/** What the model has changed. A file into which a command wrote a mask is put back as it was, and `undone` says so. */
export async function workWithoutMasks(copy: Copy, earlier: Patch): Promise<{ work: Patch; undone: string[] }> {
  const work = await copy.changes();
  const withMask = work.filter(({ before, after }) => addsMask(textOf(before), textOf(after)));
  if (withMask.length === 0) return { work, undone: [] };
  copy.write(
    withMask.map((change) => earlier.find(({ path }) => path === change.path) ?? { ...change, after: change.before }),
  );
  const undone = withMask.map(
    ({ path }) => `The change to ${path} was undone: "${MASK}" stands for a value that you cannot see. Use patch_file.`,
  );
  return { work: await copy.changes(), undone };
}
