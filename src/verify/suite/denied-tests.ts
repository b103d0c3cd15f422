import { basename } from "node:path";
import { listOf } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { filesUnder } from "../../workspace/find-secrets.ts";
import { type CheckOutcome, notRun } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** Any project may set `deny-path`, so it must not be a way to take tests out of the proof. */
export function deniedTests({ judged, original }: Submission): CheckOutcome | null {
  const { project, inventory, isDenied } = original.workspace;
  const languages = new Set(judged.map(({ path }) => languageOf(path)));
  const mayBeAffected = (file: string): boolean => {
    const language = languageOf(file);
    const isTest = isTestFile(basename(file)) || /(^|\/)(tests?|specs?|__tests__)\/[^/]+$/.test(file);
    return isTest && Boolean(language) && (languages.has(language) || [...languages].some((other) => !other));
  };
  const holdingTests = inventory.secrets.filter(
    (path) => isDenied?.(path, true) && [path, ...filesUnder(project.root, path)].some(mayBeAffected),
  );
  if (holdingTests.length === 0) return null;
  return notRun(`\`deny-path\` keeps the tests in ${listOf(holdingTests)} from running. Narrow it to let them run.`);
}
