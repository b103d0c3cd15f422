import { takeFirst } from "../../core/lists.ts";
import { type FileChange, textOf } from "../../core/patch.ts";
import { languageOf } from "../../languages/index.ts";
import { parseFile } from "../../languages/parse.ts";
import type { Restoration, Restorer } from "./restorer.ts";
import { testPartsOf } from "./test-parts.ts";

const TEST_LINE = /\bassert|\bexpect\(|>>>|#\[(cfg\(test|test|ignore|should_panic)/;

/** Tests that live in a source file: doctests, Rust's test modules, and tests written beside the program. */
export const restoreInlineTests: Restorer = async (change, harness) => {
  const { path, before, after } = change;
  if (!before || !after || !languageOf(path)) return null;
  const isCollected = harness.reported.has(path) || (harness.namesRunner && harness.namedByCheck.includes(path));
  const marker = languageOf(path)?.verifier.inlineTests?.marker;
  const mayHoldTests = [before, after].some((state) => marker?.test(textOf(state)));
  return isCollected || mayHoldTests ? restoreTestsBesideProgram(change, isCollected) : null;
};

/** `isCollected`: a runner looks for tests in this file, so what is named like a test is one. */
export async function restoreTestsBesideProgram(change: FileChange, isCollected: boolean): Promise<Restoration> {
  const [before, after] = [textOf(change.before), textOf(change.after)];
  const [original, patched] = await Promise.all([parseFile(change.path, before), parseFile(change.path, after)]);
  if (!original || !patched || original.root.hasError || patched.root.hasError) {
    return testLinesOf(before) === testLinesOf(after) ? { text: after } : "whole";
  }

  const unplaced = testPartsOf(original, isCollected);
  let [text, end] = ["", 0];
  for (const part of testPartsOf(patched, isCollected)) {
    const old = takeFirst(unplaced, ({ key }) => key === part.key);
    // A new test is left out, and a new example stays with its documentation.
    const isKept = !old && part.isDocumentation;
    text += after.slice(end, isKept ? part.end : part.start) + (old ? before.slice(old.start, old.end) : "");
    end = part.end;
  }
  const removed = unplaced.flatMap((it) => (it.isDocumentation ? [] : `\n${before.slice(it.start, it.end)}\n`));
  return { text: text + after.slice(end) + removed.join("") };
}

/** For a file that does not parse: the lines that test, without their punctuation. */
function testLinesOf(text: string): string {
  const lines = text.split("\n").filter((line, index, all) => TEST_LINE.test(line) || all[index - 1]?.includes(">>>"));
  return lines.join("").replace(/[\s()[\]{}:;]/g, "");
}
