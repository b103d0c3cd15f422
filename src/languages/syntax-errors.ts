import { anyOf } from "../core/text.ts";
import { syntaxErrorLines } from "../syntax/tree.ts";
import { isSyntaxErrorType } from "./index.ts";
import { SYNTAX_ERROR_WORDS } from "./other/syntax-errors.ts";
import { parseFile } from "./parse.ts";

const WORDS = anyOf(SYNTAX_ERROR_WORDS, "i");

/** Whether a tool's output says that a file like `path` does not parse. */
export function reportsSyntaxError(output: string, path: string): boolean {
  return output.split("\n").some((line) => {
    // `JSON.parse(text)` throws a SyntaxError too, in a program that parses well.
    const format = /JSON|TOML/.exec(line)?.[0];
    if (format && !path.toUpperCase().endsWith(format)) return false;
    return WORDS.test(line) || line.match(/\b\w+Error\b/g)?.some(isSyntaxErrorType);
  });
}

/** The lines of a file that its grammar cannot parse. None where darn has no grammar for it. */
export async function unparsedLines(path: string, text: string): Promise<number[]> {
  const parsed = await parseFile(path, text);
  return parsed ? syntaxErrorLines(parsed) : [];
}
