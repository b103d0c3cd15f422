import { unique } from "../core/text.ts";
import { parseFile } from "./parse.ts";

/** The names of the tests that a file defines and does not itself skip. Names that are computed are left out. */
export async function definedTests(path: string, text: string): Promise<string[]> {
  const file = await parseFile(path, text);
  return file ? unique(file.language.definedTests?.(file.root) ?? []) : [];
}
