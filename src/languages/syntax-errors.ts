import { isSyntaxErrorType } from "./index.ts";
import { SYNTAX_ERROR_WORDS } from "./other/syntax-errors.ts";

const WORDS = new RegExp(SYNTAX_ERROR_WORDS.map(({ source }) => source).join("|"), "i");

/** Whether a tool's output says that a file like `path` does not parse. */
export function reportsSyntaxError(output: string, path: string): boolean {
  return output.split("\n").some((line) => {
    // `JSON.parse(text)` throws a SyntaxError too, in a program that parses well.
    const format = /JSON|TOML/.exec(line)?.[0];
    if (format && !path.toUpperCase().endsWith(format)) return false;
    return WORDS.test(line) || line.match(/\b\w+Error\b/g)?.some(isSyntaxErrorType);
  });
}
