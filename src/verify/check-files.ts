import type { Check } from "../core/failure.ts";
import { type FileChange, overlayPatch, type Patch, sameState, textOf, withText } from "../core/patch.ts";
import { languageOf } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { restoreTestsBesideProgram } from "./restore/inline-tests.ts";

/** Whether a change is to a source file that has tests in it. A check owns only the tests of such a file. */
export function holdsCodeAndTests({ path, before, after }: FileChange): boolean {
  const marker = languageOf(path)?.verifier.inlineTests?.marker;
  return before !== null && !isTestFile(path) && (marker?.test(textOf(after)) ?? false);
}

/** The patch's test files, and the original source files with the tests that the patch puts in them. */
export async function testsOfPatch(patch: Patch): Promise<Patch> {
  const inline = await Promise.all(
    patch.filter(holdsCodeAndTests).map((change) => withTestsOf({ ...change, after: change.before }, change)),
  );
  return overlayPatch(
    patch.filter(({ path, after }) => after && isTestFile(path)),
    inline.filter(({ before, after }) => !sameState(before, after)),
  );
}

/** The patch as a run of the check has it: with the check's own files, and its tests in the source files. */
export async function withCheckFiles(patch: Patch, { files }: Pick<Check, "files">): Promise<Patch> {
  const merged = files.map((tests) => {
    const code = holdsCodeAndTests(tests) && patch.find(({ path }) => path === tests.path);
    return code ? withTestsOf(code, tests) : tests;
  });
  return overlayPatch(patch, await Promise.all(merged));
}

/** `code` stays as it is where the tests cannot be told from the rest. */
async function withTestsOf(code: FileChange, tests: FileChange): Promise<FileChange> {
  if (!code.after || code.after.kind === "symlink") return code;
  const merged = await restoreTestsBesideProgram({ ...code, before: tests.after }, false);
  return merged === "whole" || merged.text === textOf(code.after) ? code : withText(code, merged.text);
}
