import { basename } from "node:path";
import { anyOf } from "../core/text.ts";
import { syntaxErrorLines } from "../syntax/tree.ts";
import { isSyntaxErrorType } from "./index.ts";
import { SYNTAX_ERROR_WORDS } from "./other/syntax-errors.ts";
import { parseFile } from "./parse.ts";
import { readTraces } from "./traces.ts";

const WORDS = anyOf(SYNTAX_ERROR_WORDS, "i");

/** Whether a tool's output says that a file like `path` does not parse. */
export function reportsSyntaxError(output: string, path: string): boolean {
  const saysSo = output.split("\n").some((line) => {
    // `JSON.parse(text)` throws a SyntaxError too, in a program that parses well.
    const format = /JSON|TOML/.exec(line)?.[0];
    if (format && !path.toUpperCase().endsWith(format)) return false;
    return WORDS.test(line) || line.match(/\b\w+Error\b/g)?.some(isSyntaxErrorType);
  });
  return saysSo && !hasRun(output, path);
}

/** A file in which `ValueError: unexpected token` was raised has run, and so it parses. */
function hasRun(output: string, path: string): boolean {
  return readTraces(output).some(({ errorType, frames }) => {
    const own = frames.filter(({ file }) => basename(file) === basename(path));
    // A bundler reports a syntax error as a bare `Error`, at a place that is in no function.
    const wasRaised = /\w(Error|Exception)$/.test(errorType ?? "") || own.some(({ functionName }) => functionName);
    return own.length > 0 && wasRaised && !isSyntaxErrorType(errorType);
  });
}

/** The lines of a file that its grammar cannot parse. None where darn has no grammar for it. */
export async function unparsedLines(path: string, text: string): Promise<number[]> {
  const parsed = await parseFile(path, text);
  return parsed ? syntaxErrorLines(parsed) : [];
}
