import type { Patch } from "../../core/patch.ts";
import { anyOf } from "../../core/text.ts";
import { type ChangedFile, type FileVersion, parseChange } from "../../languages/changed-file.ts";
import { allFacts } from "../../languages/index.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { withCounterparts } from "../../syntax/changes.ts";
import { nameOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is } from "../../syntax/roles.ts";
import { isInInlineTest } from "../../syntax/statements.ts";
import { ancestorsOf } from "../../syntax/tree.ts";

/** What a rule has seen at one node. Two with one `key` are the same thing, wherever they stand. */
export type Occurrence = { node: Node; key?: string };

const BUILD_FILE = anyOf([/(^|\/)([^/]*\.conf(ig)?|\.[^/]*rc)\.\w+$/, ...allFacts(({ files }) => files.build)]);

/** Build and runner settings name tests for good reason, and the check runs with the original ones. */
export function isProductFile(path: string): boolean {
  return !isTestFile(path) && !BUILD_FILE.test(path);
}

/** `script` is the program under repair, whatever it is called. */
export function productChanges(patch: Patch, script: string | null): Patch {
  return patch.filter(({ path }) => path === script || isProductFile(path));
}

export async function readEdits(patch: Patch, script: string | null): Promise<ChangedFile[]> {
  const edits = await Promise.all(productChanges(patch, script).map(parseChange));
  return edits.filter((edit) => edit !== null);
}

/** Whether `node` belongs to a test that shares its file with the code under test. */
export function isTestCode(node: Node, isScript: boolean): boolean {
  if (!isScript) return isInInlineTest(node);
  const holder = ancestorsOf(node).findLast((outer) => is(outer, "function"));
  return !holder || /^(main|_?test|check|$)/i.test(nameOf(holder));
}

/** What `look` sees in the patched code and not in the original. Code that only moved or grew is seen in both. */
export function introduced<Seen extends Occurrence>(
  edits: readonly ChangedFile[],
  look: (file: FileVersion) => Seen[],
): (Seen & { file: FileVersion })[] {
  const unmatched = new Map<Occurrence["key"], number>();
  const occurrences = edits.flatMap(({ before, after }) => {
    const seen = look(after);
    const grown = seen.map(({ node }) => node);
    for (const { key } of look(withCounterparts(grown, after, before)))
      unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
    return seen.map((occurrence) => ({ ...occurrence, file: after }));
  });
  return occurrences.filter(({ key }) => {
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}
