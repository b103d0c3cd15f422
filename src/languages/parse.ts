import type { Node } from "../syntax/grammar.ts";
import { parserFor } from "../syntax/parse.ts";
import { languageOf } from "./index.ts";
import type { Language } from "./language.ts";

/** Larger files are generated or minified, and parsing them would cost more than it tells. */
export const MAX_PARSED_FILE_SIZE = 1_000_000;

export type ParsedFile = { path: string; language: Language; text: string; root: Node };

/** Null for a file in no known language, or one that is too large. */
export async function parseFile(path: string, text: string): Promise<ParsedFile | null> {
  const language = languageOf(path);
  if (!language || text.length > MAX_PARSED_FILE_SIZE) return null;
  const root = (await parserFor(language.grammar))(text);
  return root && { path, language, text, root };
}
