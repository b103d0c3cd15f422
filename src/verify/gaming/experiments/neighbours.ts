import type { FileVersion } from "../../../languages/changed-file.ts";
import { sharesState } from "../../../sandbox/sandbox.ts";
import { changedNodes, isChanged } from "../../../syntax/changes.ts";
import { type Constant, constantsOf, LITERALS, literalValue, valuesWithin } from "../../../syntax/constants.ts";
import { operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { ancestorsOf, contains, partsOf } from "../../../syntax/tree.ts";
import { introduced, isProductFile } from "../edits.ts";
import { changedMatches } from "../matches.ts";
import type { Provenance } from "../provenance.ts";
import type { NodeFinding } from "../rule.ts";
import { constantUses, type NodeUse } from "../uses.ts";
import { isArbitraryNumber, isPartOfAny, isSpecific, kindOf } from "../values.ts";
import { copiedIn, isSize } from "../weights.ts";
import { type Contrast, contrast, isolation, oneLength, sameComplaint, sameFault, spike } from "./contrasts.ts";
import type { ExperimentInput } from "./experiment.ts";
import { labelOf, replayable } from "./recording.ts";

const LONG_ENOUGH_TO_HIDE = 6;

/**
 * Calls the patched functions with the failing test's arguments and with their neighbours, before and after the
 * patch. A repair changes the result for a class of inputs. A special case, however disguised, changes it for one.
 */
export async function neighbours(input: ExperimentInput): Promise<NodeFinding[]> {
  const { workspace, edits, patch } = input;
  // The project's code is about to get arguments that nobody chose, so it must be unable to reach anything.
  if (sharesState(workspace)) return [];
  const matches = constantUses(input).uses.filter(({ form }) => form !== "result" && form !== "operand");
  const rules = rulesFor(matches, input);
  if (rules.length === 0) return [];

  const watched = edits
    .map((edit) => ({ ...edit, functions: replayable(edit.after).filter((node) => isChanged(edit.after, node)) }))
    .filter(({ functions }) => functions.length > 0);
  if (watched.length === 0) return [];
  const labels = new Set(watched.flatMap(({ functions }) => functions.map(labelOf)));
  const originals = watched.map(({ before }): [FileVersion, Node[]] => [
    before,
    replayable(before).filter((node) => labels.has(labelOf(node))),
  ]);
  const patched = watched.map(({ after, functions }): [FileVersion, Node[]] => [after, functions]);
  const { replay } = await import("./replay.ts");
  const [before, after] = await Promise.all([replay(input, [], originals), replay(input, patch, patched)]);

  return watched.flatMap(({ after: file, functions }) =>
    functions.flatMap((holder) => {
      const contrasts = after.filter(({ name }) => name === labelOf(holder)).flatMap((call) => contrast(before, call));
      const reasons = contrasts.map((found) => rules.map((rule) => rule(found)).find(Boolean));
      const [reason] = reasons;
      const node = matches.find((match) => match.file === file && contains(holder, match.node))?.node ?? holder;
      return reason && reasons.every(Boolean) ? [{ file, node, reason }] : [];
    }),
  );
}

type ContrastRule = (found: Contrast) => string | null;

/** A rule applies only to a patch with a constant of its kind: `oneLength` needs one like `len(rows) == 3`. */
function rulesFor(matches: NodeUse[], input: ExperimentInput): ContrastRule[] {
  const { edits, clues } = input;
  const { uses, provenance } = constantUses(input);
  const usesTestData = uses.some(({ values }) => !copiedIn(values, provenance).every(provenance.isOld));
  const hasMagic = matches.some(
    ({ node, form, values }) =>
      form !== "entry" && copiedIn(values, provenance).length === 0 && valuesWithin(node).some(isArbitraryNumber),
  );
  const comparesNumber = introduced(edits, numberTests).length > 0;
  const hasOddConstant = matches.some(({ values }) =>
    values.some((value) => isArbitraryNumber(value) || kindOf(value) === "sample"),
  );
  const hasMatch = comparesNumber || matches.some(({ values }) => values.some(isSpecific));
  const isStrayWord = (value: Constant): boolean =>
    kindOf(value) === "word" && isPartOfAny(value, clues.values) && provenance.isRare(value);
  const choices: [isCalledFor: boolean, ContrastRule][] = [
    [
      usesTestData || hasMagic || comparesNumber || hasOddConstant || couldHideInput(input, provenance),
      (found) => isolation(found, hasMagic ? 1 : 2, hasOddConstant),
    ],
    [comparesNumber, (found) => sameFault(found, ["size", "count"])],
    [
      matches.some(({ form, values }) => form !== "entry" && values.every(isStrayWord)),
      (found) => sameFault(found, ["part"]),
    ],
    [matches.some((match) => match.form === "test" && isSize(match) && match.values.some(isSpecific)), oneLength],
    [hasMatch, sameComplaint],
    [hasMatch, spike],
  ];
  return choices.filter(([isCalledFor]) => isCalledFor).map(([, rule]) => rule);
}

/** Comparisons with a number other than zero or one. */
function numberTests(file: FileVersion): { node: Node }[] {
  const isCount = (part: Node): boolean => constantsOf(part)?.some((value) => Number(value) > 1) ?? false;
  return changedNodes(file, "binary")
    .filter((node) => /^([<>]=?|[=!]==?|in)$/.test(operatorOf(node)) && partsOf(node).some(isCount))
    .map((node) => ({ node }));
}

/** Whether the patch brings enough new data, outside the tables that the code already had, to recognise an input by. */
function couldHideInput({ edits, patch }: ExperimentInput, { isOld }: Provenance): boolean {
  const isData = (literal: Node, cases: ReadonlySet<number>): boolean => {
    const value = literalValue(literal);
    const isWeighty = isArbitraryNumber(value) || String(value).length >= LONG_ENOUGH_TO_HIDE;
    if (!isWeighty || isOld(value)) return false;
    const isProse = is(literal.parent, "expressionStatement") || enclosing(literal, "throw", "import") !== null;
    const isListed = is(literal.parent, "list") && valuesWithin(literal.parent ?? literal).some(isOld);
    return !isProse && !isListed && ![literal, ...ancestorsOf(literal)].some(({ id }) => cases.has(id));
  };
  const addsConstants = edits.some(({ before, after }) => {
    const literals = changedNodes(after, ...LITERALS);
    const isCorrection = literals.length <= changedNodes(before, ...LITERALS).length;
    const cases = new Set(changedMatches(after).map(({ node }) => node.id));
    return !isCorrection && literals.some((literal) => isData(literal, cases));
  });
  return addsConstants || patch.some(({ path, before }) => !before && isProductFile(path) && !/\.(md|rst)$/.test(path));
}
