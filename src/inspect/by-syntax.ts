import { type Definition, definitionsOf } from "../languages/definitions.ts";
import { languageOf } from "../languages/index.ts";
import { parseFile } from "../languages/parse.ts";
import { is } from "../syntax/roles.ts";
import { lineOf } from "../syntax/tree.ts";
import type { Spot } from "./place.ts";
import type { Sources } from "./sources.ts";

const MAX_FILES = 200;

/** Where a name is written as code, not in a comment or a string, and which of those places define it. */
export type Mentions = { uses: Spot[]; definitions: (Spot & Definition)[]; isComplete: boolean };

/** `symbol` may name its owner too, as in `Cart.total`. */
export async function mentionsOf(symbol: string, sources: Sources, paths: readonly string[]): Promise<Mentions> {
  const qualified = symbol.replaceAll("::", ".");
  const name = qualified.slice(qualified.lastIndexOf(".") + 1);
  const found: Mentions = { uses: [], definitions: [], isComplete: true };
  let filesLeft = MAX_FILES;
  for (const path of paths) {
    const text = name && languageOf(path) ? sources.text(path) : null;
    if (!text?.includes(name)) continue;
    if (filesLeft-- === 0) {
      found.isComplete = false;
      break;
    }
    await addMentions(found, name, path, text);
  }
  const owned = found.definitions.filter(({ qualifiedName }) => `.${qualifiedName}`.endsWith(`.${qualified}`));
  return owned.length > 0 ? { ...found, definitions: owned } : found;
}

async function addMentions(found: Mentions, name: string, file: string, text: string): Promise<void> {
  const parsed = await parseFile(file, text);
  if (!parsed) return;
  const uses: Spot[] = [];
  for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + name.length)) {
    const node = parsed.root.descendantForIndex(at, at + name.length);
    if (node?.startIndex !== at || node.endIndex !== at + name.length || is(node, "stringContent", "comment")) continue;
    const spot = { file, line: lineOf(node), column: node.startPosition.column };
    uses.push(spot);
    found.uses.push(spot);
  }
  for (const definition of definitionsOf(parsed).filter((it) => it.name === name)) {
    const spot = uses.find(({ line }) => line === definition.line);
    if (spot) found.definitions.push({ ...spot, ...definition });
  }
  parsed.root.tree.delete();
}
