import { basename } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import type { Coverage } from "../../core/diagnosis.ts";
import type { Failure } from "../../core/failure.ts";
import type { Patch } from "../../core/patch.ts";
import { languageOf } from "../../languages/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Findings, type Inquiry, NO_FINDINGS } from "../clue.ts";

const WATCHED_LANGUAGES = ["python", "javascript", "typescript", "go"];
const WATCHED_PROGRAM = /^(python[\d.]*|pytest|uv|poetry|node|np[mx]|pnpm|yarn|tsx|jest|vitest|mocha|go)$/;
/** No probe watches Rust or Java, and a run of theirs is dear. */
const UNWATCHED_RUNNERS = ["cargo test", "maven"];
const NEVER_RAN = /^(Syntax|Indentation|Tab)Error$/;

/** Runs the check again under probes, for its variables, its coverage and the place where it hangs. */
export async function watchItFail(inquiry: Inquiry): Promise<Findings> {
  const { failure } = inquiry;
  if (!failure || !isWorthWatching(failure, inquiry)) return NO_FINDINGS;
  inquiry.emit({ type: "activity", text: "Watching it fail" });
  const { watch } = await import("./watch.ts");
  return watch(inquiry, failure);
}

/** What the check runs with a patch that makes it pass. Null where no probe can see that. */
export async function coverageWith(patch: Patch, workspace: Workspace, failure: Failure): Promise<Coverage | null> {
  if (UNWATCHED_RUNNERS.includes(failure.runs[0].runner ?? "")) return null;
  const { watchPatched } = await import("./patched.ts");
  return watchPatched(patch, workspace, failure);
}

function isWorthWatching({ check, traces, runs: [run] }: Failure, { effort }: Inquiry): boolean {
  // JSON.parse throws a SyntaxError too, but only a file that does not compile has its line quoted.
  if (traces.some(({ errorType, frames }) => NEVER_RAN.test(errorType ?? "") && frames[0]?.code)) return false;
  if (UNWATCHED_RUNNERS.includes(run.runner ?? "")) return false;
  if (effort === "thorough") return true;
  const words = wordsOf(check.command);
  const files = [
    ...words,
    ...run.tests.map(({ file }) => file ?? ""),
    ...traces.map(({ frames }) => frames[0]?.file ?? ""),
  ];
  return (
    words.some((word) => WATCHED_PROGRAM.test(basename(word))) ||
    files.some((file) => WATCHED_LANGUAGES.includes(languageOf(file)?.name ?? ""))
  );
}
