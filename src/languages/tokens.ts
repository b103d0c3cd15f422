import { extname } from "node:path";
import { HASH_COMMENT, type Lexicon, scan, type Token } from "../syntax/tokens.ts";
import { languageOf } from "./index.ts";
import { OTHER_LEXICONS } from "./other/lexicons.ts";

/** For settings, and scripts with no extension. */
export const PLAIN_LEXICON: Lexicon = { comment: HASH_COMMENT };

/** Null unless the extension is that of a programming language. */
export function lexiconOf(path: string): Lexicon | null {
  const extension = extname(path).slice(1).toLowerCase();
  const other = () => OTHER_LEXICONS.find(([, extensions]) => extensions.split(" ").includes(extension))?.[0];
  return languageOf(path.toLowerCase())?.lexicon ?? other() ?? null;
}

/** Whether a file is a program's source, by its extension or its `#!` line, whether or not darn has its grammar. */
export function isCode(path: string, text: string): boolean {
  return lexiconOf(path) !== null || (text.startsWith("#!") && !extname(path));
}

/** The tokens of a file, without its comments. `path` is null for text that has none. */
export function tokenize(text: string, path: string | null): Token[] {
  // The quotes around a shell's `"$(f "a b")"` would pair with the inner ones.
  const code = text.replace(/"(\$\(.{0,500}?\))"/g, " $1 ");
  return scan(code, path === null ? null : (lexiconOf(path) ?? PLAIN_LEXICON)).filter(({ kind }) => kind !== "comment");
}
