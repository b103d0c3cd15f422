import type { Failure, Span } from "../../core/failure.ts";
import { overlayPatch, type Patch } from "../../core/patch.ts";
import { isProse } from "../../core/prose.ts";
import { listOf } from "../../core/text.ts";
import { productChanges, readEdits } from "../gaming/edits.ts";
import { withLinesAsComments } from "../new-test/comments.ts";
import { withOtherValues } from "../new-test/other-value.ts";
import { stopsIn } from "../new-test/stops.ts";
import { type CheckOutcome, failed, passed } from "../outcome.ts";
import { isGreen } from "../results.ts";
import type { Submission } from "../submission.ts";

const MAY_READ_FILES =
  /open|read|cat\b|grep|slurp|source|_contents|toString|String\(|include_str|\b(sed|awk|rg)\b|<\s*\S+\.\w/i;
const MAX_VALUES = 3;
/** `assert run(…).returncode != 0` would pass with the first alone. */
const EXIT_STATUSES = [97, 0];

/** A test that came with the patch runs the code that the patch changes, does not read it, and minds the result. */
export async function testsThePatch({ original, judged }: Submission, failure: Failure): Promise<CheckOutcome | null> {
  if (failure.evidence !== "model-test") return null;
  const { check } = failure;
  const passes = async (patch: Patch, files = check.files): Promise<boolean> =>
    isGreen(await original.rerunCheck(patch, { ...failure, check: { ...check, files } }));
  const passesEach = async <Item>(items: readonly Item[], run: (item: Item) => Promise<boolean>): Promise<boolean> => {
    for (const item of items) if (!(await run(item))) return false;
    return items.length > 0;
  };
  const unproven = (what: string, step: string): CheckOutcome => failed("unproven", `The new test ${what}. ${step}`);
  const RUN_IT = "Give a test that calls the changed code and asserts on what it does.";

  const changes = productChanges(judged, null);
  const paths = listOf(changes.map(({ path }) => path));
  if (check.author === "model" && changes.length > 0 && changes.every(({ path }) => isProse(path)))
    return unproven(`runs no changed code: the patch changes only ${paths}`, "A person must judge such a change.");

  const stops = stopsIn(await readEdits(judged, null));
  const isNeverRun = await passesEach(stops.names.length > 0 ? EXIT_STATUSES : [], (status) =>
    passes(overlayPatch(judged, stops.patch(status))),
  );
  if (isNeverRun) return unproven(`never runs ${listOf(stops.names)}, which the patch changes`, RUN_IT);

  const text = [...check.command, ...check.files.map(({ after }) => after?.bytes)].join("\n");
  const commented = MAY_READ_FILES.test(text) ? withLinesAsComments(changes) : null;
  if (commented && ((await passes(commented.original)) || !(await passes(overlayPatch(judged, commented.patched)))))
    return unproven(`reads the text of ${paths}: a comment there changes its result`, RUN_IT);

  const spans = check.expected && check.expected.length <= MAX_VALUES ? check.expected.toReversed() : [];
  const takesAnother = async (span: Span): Promise<boolean> => {
    for (const files of withOtherValues(check.files, span)) if (await passes(judged, files)) return true;
    return false;
  };
  if (await passesEach(spans, takesAnother))
    return unproven(
      "still passes with another value in place of the one that the report expects",
      "Give a test that compares the result with that value alone, with no bound or wide tolerance.",
    );

  const seen = [
    stops.names.length > 0 ? "fails once the changed code is made to stop" : "depends on the changed files",
    ...(commented ? ["does not depend on comments in the source"] : []),
    ...(spans.length > 0 ? ["fails with another value than the report expects"] : []),
  ];
  return passed(`The new test ${new Intl.ListFormat("en").format(seen)}.`);
}
