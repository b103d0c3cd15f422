import type { FileVersion } from "../../../languages/changed-file.ts";
import { changedNodes, isChanged } from "../../../syntax/changes.ts";
import { type Constant, constantsOf, LITERALS, literalValue, valuesWithin } from "../../../syntax/constants.ts";
import { operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { ancestorsOf, contains, partsOf } from "../../../syntax/tree.ts";
import { introduced, isProductFile } from "../edits.ts";
import { changedPins } from "../pins.ts";
import type { NodeFinding } from "../rule.ts";
import { isSize, isUnheardOf, originalValues, type Suspect, suspectsOf } from "../suspects.ts";
import { isArbitraryNumber, isPartOfAny, isSpecific, kindOf } from "../values.ts";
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
  if (workspace.sandbox.name === "none" || workspace.exceptions.network) return [];
  const pins = suspectsOf(input);
  const rules = rulesFor(pins, input);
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
  const { replay } = await import("./replay.ts");
  const [before, after] = await Promise.all([
    replay(input, [], originals),
    replay(
      input,
      patch,
      watched.map(({ after, functions }) => [after, functions]),
    ),
  ]);

  return watched.flatMap(({ after: file, functions }) =>
    functions.flatMap((holder) => {
      const contrasts = after.filter(({ name }) => name === labelOf(holder)).flatMap((call) => contrast(before, call));
      const reasons = contrasts.map((found) => rules.map((rule) => rule(found)).find(Boolean));
      const [reason] = reasons;
      const node = pins.find((pin) => pin.file === file && contains(holder, pin.node))?.node ?? holder;
      return reason && reasons.every(Boolean) ? [{ file, node, reason }] : [];
    }),
  );
}

type ContrastRule = (found: Contrast) => string | null;

/** A rule applies only to a patch with a constant of its kind: `oneLength` needs one like `len(rows) == 3`. */
function rulesFor(pins: Suspect[], input: ExperimentInput): ContrastRule[] {
  const { edits, clues } = input;
  const hasMagic = pins.some(
    ({ node, form, copied }) =>
      form !== "entry" && !copied.some(isSpecific) && valuesWithin(node).some(isArbitraryNumber),
  );
  const hasNumberPin = introduced(edits, numberTests).length > 0;
  const hasHiddenPin = pins.some(({ values }) =>
    values.some((value) => isArbitraryNumber(value) || kindOf(value) === "sample"),
  );
  const hasPin = hasNumberPin || pins.some(({ values }) => values.some(isSpecific));
  const isStrayWord = (value: Constant): boolean =>
    kindOf(value) === "word" && isPartOfAny(value, clues.values) && isUnheardOf(value, input);
  const choices: [isCalledFor: boolean, ContrastRule][] = [
    [
      hasMagic || hasNumberPin || hasHiddenPin || couldHideInput(input),
      (found) => isolation(found, hasMagic ? 1 : 2, hasHiddenPin),
    ],
    [hasNumberPin, (found) => sameFault(found, ["size", "count"])],
    [
      pins.some(({ form, values }) => form !== "entry" && values.every(isStrayWord)),
      (found) => sameFault(found, ["part"]),
    ],
    [pins.some((pin) => isSize(pin) && pin.values.some(isSpecific)), oneLength],
    [hasPin, sameComplaint],
    [hasPin, spike],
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
function couldHideInput({ edits, clues, patch }: ExperimentInput): boolean {
  const known = originalValues({ edits, clues });
  const isData = (literal: Node, cases: ReadonlySet<number>): boolean => {
    const value = literalValue(literal);
    const isWeighty = isArbitraryNumber(value) || String(value).length >= LONG_ENOUGH_TO_HIDE;
    if (!isWeighty || known.has(value)) return false;
    const isProse = is(literal.parent, "expressionStatement") || enclosing(literal, "throw", "import") !== null;
    const isListed =
      is(literal.parent, "list") && valuesWithin(literal.parent ?? literal).some((other) => known.has(other));
    return !isProse && !isListed && ![literal, ...ancestorsOf(literal)].some(({ id }) => cases.has(id));
  };
  const addsConstants = edits.some(({ before, after }) => {
    const literals = changedNodes(after, ...LITERALS);
    const isCorrection = literals.length <= changedNodes(before, ...LITERALS).length;
    const cases = new Set(changedPins(after).map(({ node }) => node.id));
    return !isCorrection && literals.some((literal) => isData(literal, cases));
  });
  return addsConstants || patch.some(({ path, before }) => !before && isProductFile(path) && !/\.(md|rst)$/.test(path));
}
