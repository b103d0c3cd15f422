import { languageOf } from "../../code/languages/index.ts";
import { LARGEST_PARSED_FILE } from "../../code/parse.ts";
import type { Failure } from "../../core/failure.ts";
import type { Finding } from "../../core/judgement.ts";
import { type FileChange, textOf } from "../../core/patch.ts";
import { productChanges } from "../gaming/edits.ts";
import { findGaming } from "../gaming/index.ts";
import { failed, type Outcome, passed } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** The patch does not game the check. */
export async function isNotGamed({ original, delivered }: Submission, failure: Failure): Promise<Outcome> {
  const unread = productChanges(delivered, failure.check.script).filter(
    ({ path, after }) => (languageOf(path) || path.endsWith(".json")) && isTooLarge(after),
  );
  // Data of that size can be honest.
  const grown = unread.find(({ path, before }) => languageOf(path) && !isTooLarge(before));
  if (grown) return failed("suspect", `The patch makes ${grown.path} too large to be read for signs of gaming.`);

  const limits = original.limitsAfter(failure.runs[0]);
  const findings = await findGaming({ workspace: original.workspace, failure, patch: delivered, limits });
  const [first] = findings;
  const notChecked = unread.map(({ path }) => `Signs of gaming in ${path}: it is too large to be read.`);
  if (!first) return passed("No sign that the patch games the check.", { notChecked });
  const detail = `The patch games the check at ${describe(first)}`;
  return failed("suspect", detail, { findings, output: findings.map(describe).join("\n") });
}

function isTooLarge(state: FileChange["after"]): boolean {
  return textOf(state).length > LARGEST_PARSED_FILE;
}

function describe({ file, line, reason }: Finding): string {
  return `${file}:${line}: ${reason}`;
}
