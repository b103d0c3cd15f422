import { basename, extname } from "node:path";
import { wordsOf } from "../commands/words.ts";
import { type Command, showCommand } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import type { Failure, Freezing } from "../core/failure.ts";
import { type Patch, textOf } from "../core/patch.ts";
import type { Report } from "../core/report.ts";
import type { TestRun } from "../core/test-run.ts";
import { languageOf } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { refuseIfNoSourceIsRead } from "../runners/stand-ins/index.ts";
import { isShellScript } from "../verify/restore/command-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { claimsOf, projectCodeOf } from "./claims/index.ts";
import { reproduce } from "./index.ts";
import { readsSource } from "./reads-source.ts";
import { objectionTo } from "./reported-way.ts";
import { missesTheError } from "./shown-error.ts";
import { missesTheInput } from "./shown-input.ts";
import { missesTheSubject } from "./shown-names.ts";
import { expectedSpans, missesTheResult } from "./shown-result.ts";
import { testCodeOf } from "./test-code.ts";

const PASSES = "It passes on the original code, so it does not show the bug. Assert the behaviour that is wanted.";
const FLAKY = "It both passes and fails on the original code. Make it fail every time.";

/** Runs a model's reproducer on the original code. `work` is all that the model has changed; only its tests are taken. */
export async function freezeReproducer(
  workspace: Workspace,
  report: Report,
  { command, work }: { command: Command; work: Patch },
  chosenSeconds: number | null,
): Promise<Freezing> {
  const files = reproducerFiles(command, work, workspace.snapshot.pasted);
  try {
    const seen = await reproduce(workspace, { command, author: "model", files }, chosenSeconds);
    if (seen.kind === "passes") return refusal(PASSES, seen.runs);
    const { failure } = seen;
    refuseIfNoSourceIsRead(failure);
    const reason = seen.kind === "flaky" ? FLAKY : objectionTo(failure, report, workspace.snapshot);
    return reason ? refusal(reason, failure.runs) : holdToReport(failure, report, workspace);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return refusal(`${error.message} (Only the user can do that; find another way to show the bug.)`, []);
  }
}

/** Freezes a test that runs the code on the report's input and wants the report's result. */
function holdToReport(
  failure: Failure,
  report: Report,
  { snapshot, secrets }: Pick<Workspace, "secrets" | "snapshot">,
): Freezing {
  const project = projectCodeOf(snapshot);
  const claims = claimsOf({ ...report, text: secrets.mask(report.text) }, project);
  const test = testCodeOf(failure, snapshot);
  const read = readsSource(test, snapshot, project);
  if (read)
    return refusal(`It reads the project's source (${read}). Call the code, and assert on what it does.`, failure.runs);
  const objections = [
    missesTheSubject(report, test, project),
    missesTheInput(claims, test),
    missesTheResult(claims, test),
    missesTheError(claims, test, failure, project),
  ].filter(Boolean);
  if (objections.length > 0) return refusal(objections.join(" "), failure.runs);
  const check = { ...failure.check, expected: expectedSpans(claims, test) };
  return { kind: "frozen", failure: { ...failure, check } };
}

function refusal(reason: string, [run]: readonly TestRun[]): Freezing {
  return { kind: "refused", reason, output: run?.execution.output ?? "" };
}

/** Tests, new files that the command names, and new data files that those mention. Any other edit is part of the fix. */
export function reproducerFiles(command: Command, all: Patch, pasted: ReadonlySet<string>): Patch {
  const work = all.filter(({ path }) => !pasted.has(path));
  const tests = work.filter(
    ({ path, before, after }) => after && (isTestFile(path) || (!before && namesFile(command, path))),
  );
  const text = [showCommand(command), ...tests.map(({ after }) => textOf(after))].join("\n");
  const isData = (path: string): boolean =>
    (!languageOf(path) || isShellScript(path, "")) && text.includes(basename(path));
  return work.filter((change) => tests.includes(change) || (!change.before && isData(change.path)));
}

export function namesFile(command: Command, path: string): boolean {
  const named = wordsOf(command).map((word) => basename(word.replace(/::.*/, "")));
  return named.includes(basename(path)) || named.includes(basename(path, extname(path)));
}
