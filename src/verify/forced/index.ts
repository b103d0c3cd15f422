import { extname } from "node:path";
import { type FileChange, overlayPatch, type Patch, textOf } from "../../core/patch.ts";
import type { TestRun } from "../../core/test-run.ts";
import { unique } from "../../core/text.ts";
import { MAX_PARSED_FILE_SIZE } from "../../languages/parse.ts";
import { reportsSyntaxError } from "../../languages/syntax-errors.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { isGreen } from "../results.ts";
import { describeChanges } from "./assumptions.ts";
import { FileDiff } from "./changes.ts";
import { ErrorOutput } from "./error-output.ts";
import { KINDS } from "./kinds/index.ts";
import type { RepairContext } from "./kinds/kind.ts";
import { syntax } from "./kinds/syntax.ts";
import { otherPlacements } from "./placements.ts";

/** Each costs one run of the check. */
const MAX_ERRORS = 12;
const MAX_FILES_READ = 2000;
const FAILS_WHEN_RUN = /\b\w+(Error|Exception)\b|\bpanic/;

/** `forced` names the kinds of repair that the errors called for. `assumptions` describes every other change. */
export type ClassifiedChanges = { forced: string[]; assumptions: string[] };

type RunWith = (part: Patch) => Promise<TestRun>;

/** A file of the patch, and its text with the forced changes that have been found so far. */
type Draft = { change: FileChange; text: string };

/**
 * Sorts the changes of a patch that makes the check pass. One error may hide the next, so the changes that it
 * forces are made alone, and `runWith` shows what fails then.
 */
export async function classifyChanges(
  patch: Patch,
  { failing, passing }: { failing: TestRun; passing: TestRun },
  snapshot: Snapshot,
  runWith: RunWith,
): Promise<ClassifiedChanges> {
  const unread = patch.filter((change) => !isReadable(change));
  if (unread.length > 0)
    return { forced: [], assumptions: unread.map(({ path }) => `${path} is removed or replaced.`) };

  let drafts = patch.map((change) => ({ change, text: textOf(change.before) }));
  let error = new ErrorOutput(failing);
  if (!drafts.some(differs)) return ofLayout(patch, error);
  const forced: string[] = [];
  for (let errors = 0; errors < MAX_ERRORS; errors++) {
    const steps = drafts.map((draft) => stepFrom(draft, error, () => filesBeside(draft.change, patch, snapshot)));
    const kinds = steps.flatMap((step) => step.kinds);
    if (kinds.length === 0) break;
    forced.push(...kinds);
    drafts = steps;
    if (!drafts.some(differs)) break;
    const run = await runWith(drafts.map(({ change, text }) => withText(change, text)));
    const next = new ErrorOutput(run);
    if (isGreen(run) || next.text === error.text) break;
    error = next;
  }
  const assumptions = drafts.map(diffOf).flatMap(describeChanges);
  const mayBeMisplaced = assumptions.length === 0 && forced.includes(syntax.name);
  return {
    forced: unique(forced),
    assumptions: mayBeMisplaced ? await placesChosen(patch, passing, runWith) : assumptions,
  };
}

/** A placement is a choice where another passes too, and is not seen to print the same. */
async function placesChosen(patch: Patch, passing: TestRun, runWith: RunWith): Promise<string[]> {
  for (const change of patch) {
    for (const { line, how, text } of otherPlacements(diffOf({ change, text: textOf(change.before) }))) {
      const run = await runWith(overlayPatch(patch, [withText(change, text)]));
      const { output } = run.execution;
      if (isGreen(run) && (output === "" || output !== passing.execution.output))
        return [`${change.path}:${line} chooses one of several readings: the line could also ${how}.`];
    }
  }
  return [];
}

function stepFrom(
  draft: Draft,
  error: ErrorOutput,
  otherFiles: RepairContext["otherFiles"],
): Draft & { kinds: string[] } {
  const diff = diffOf(draft);
  const found = KINDS.map(({ name, among }) => ({ name, changes: among({ diff, error, otherFiles }) }));
  const kinds = found.flatMap(({ name, changes }) => (changes.length > 0 ? name : []));
  const text = kinds.length > 0 ? diff.textWith(found.flatMap(({ changes }) => changes)) : draft.text;
  return { change: draft.change, text, kinds };
}

function filesBeside({ path }: FileChange, patch: Patch, snapshot: Snapshot): [string, string][] {
  const patched = new Map(patch.map((change) => [change.path, textOf(change.after)]));
  return [...snapshot.files]
    .filter((other) => other !== path && extname(other) === extname(path))
    .slice(0, MAX_FILES_READ)
    .map((other) => [other, patched.get(other) ?? snapshot.text(other) ?? ""]);
}

/** A patch that changes no token passes by its spacing, which a formatter or a shell may demand, or by its comments. */
function ofLayout(patch: Patch, error: ErrorOutput): ClassifiedChanges {
  const bare = (state: FileChange["after"]): string => textOf(state).replace(/\s/g, "").replaceAll("'", '"');
  const mayBeLayout = patch.some(({ path }) => reportsSyntaxError(error.text, path)) || !error.saying(FAILS_WHEN_RUN);
  const chosen = patch.filter(({ before, after }) => !mayBeLayout || bare(before) !== bare(after));
  return {
    forced: ["the layout"],
    assumptions: chosen.map(({ path }) => `${path} changes only in comments or spacing.`),
  };
}

function isReadable({ before, after }: FileChange): boolean {
  const fits = (state: FileChange["after"]): boolean =>
    !state || (state.kind !== "symlink" && state.bytes.length <= MAX_PARSED_FILE_SIZE && !state.bytes.includes(0));
  return after !== null && fits(before) && fits(after);
}

function diffOf({ change, text }: Draft): FileDiff {
  return new FileDiff(change.path, text, textOf(change.after));
}

function differs(draft: Draft): boolean {
  return diffOf(draft).changes.length > 0;
}

function withText(change: FileChange, text: string): FileChange {
  return { ...change, after: { kind: change.after?.kind ?? "file", bytes: Buffer.from(text) } };
}
