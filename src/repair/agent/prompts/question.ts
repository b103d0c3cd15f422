import { showCommand } from "../../../core/command.ts";
import { testsWith } from "../../../core/test-run.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import type { Session } from "../session.ts";

/** What a person could say that would most help a model that is stuck. */
export function questionFor({ failure, assignment, work }: Session): string {
  if (!failure) return "Which input or steps show the bug, and what should happen instead?";
  const [suspect] = assignment.diagnosis.suspects;
  const subject = testsWith("failed", failure.runs[0])[0]?.name ?? showCommand(failure.check.command);
  const place =
    work.find(({ path, before }) => before && !isTestFile(path))?.path ??
    (suspect && suspect.file + (suspect.line ? `:${suspect.line}` : ""));
  return place
    ? `Is ${place} the right place to make \`${subject}\` pass, and what should the code there do for that input?`
    : `Which code does \`${subject}\` check, and what should that code do?`;
}
