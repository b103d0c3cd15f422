import { hash } from "node:crypto";
import type { ChangedFile, FileVersion } from "../../languages/changed-file.ts";
import { type Constant, definitionOf, LITERALS, literalValue } from "../../syntax/constants.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing, is, within } from "../../syntax/roles.ts";
import { codeKey, oncePerNode } from "../../syntax/tree.ts";
import { introduced, isTestCode } from "./edits.ts";
import { changedPins, type Pin, pinsWithin } from "./pins.ts";
import type { RuleInput } from "./rule.ts";
import { isJoined, isLandmark, isPartOfAny, isSpecific, kindOf, readingsOf } from "./values.ts";

const MAX_SIBLINGS = 300;
const PROPER_NAME = /^\p{L}+[ -]\p{L}+$/u;
const SIZE = /^len\(.*\)$|\.(length|size|(len|length|size)\(\))$/s;
const PHRASE = /\p{L}{3}\P{L}{0,2} \P{L}{0,2}\p{L}/u;

/** A new pin on something other than zero, empty or one more case of a kind that the code already tells apart. */
export type Suspect = Pin & {
  file: FileVersion;
  /** Its constants that the failing test holds too. */
  copied: Constant[];
  /** Those of them that are specific and that the original code lacks. */
  fresh: Constant[];
  /** The subject, or what was assigned to it where it is a local name. */
  measure: Node;
};

export function suspectsOf(input: RuleInput): Suspect[] {
  const { edits, clues } = input;
  const removed = introduced(
    edits.map(({ before, after }) => ({ before: after, after: before })),
    changedPins,
  );
  const shapeOf = ({ form, subject, values }: Pin): string => `${form} ${subjectKey(subject)} ${values.length}`;
  const corrected = new Set(removed.filter(({ values }) => values.some(isSpecific)).map(shapeOf));
  return introduced(edits, changedPins)
    .filter((pin) => !corrected.has(shapeOf(pin)))
    .map((pin) => {
      const disguised = readingsOf(pin.values).filter((text) => kindOf(text) === "sample" || text.length > 3);
      const copied = [...new Set([...pin.values, ...disguised])].filter(
        (value) =>
          clues.values.has(value) ||
          isJoined(value, clues.values) ||
          (PHRASE.test(String(value)) && isPartOfAny(value, clues.values)),
      );
      const measure = (is(pin.subject, "name") && definitionOf(pin.subject)) || pin.subject;
      const fresh = copied.filter((value) => isSpecific(value) && !originalValues(input).has(value));
      return { ...pin, copied, fresh, measure };
    })
    .filter((pin) => !isOneOfMany(pin, input));
}

/**
 * A keyword among keywords, or an entry among entries: the same subject is pinned to other constants of its kind.
 * Those must have been there before, or be unknown to the test. Beside somebody's data only old data counts, since
 * decoys are cheap.
 */
function isOneOfMany(pin: Suspect, input: RuleInput): boolean {
  const specific = pin.values.find(isSpecific);
  if (specific === undefined) return false;
  const scope = pin.form === "entry" ? pin.subject : (enclosing(pin.node, "function") ?? pin.file.root);
  const others = pinsWithin(scope)
    .slice(0, MAX_SIBLINGS)
    .filter((other) => !other.node.equals(pin.node) && subjectKey(other.subject) === subjectKey(pin.subject));
  // Every function on numbers has its case for zero, and every one on text its case for "".
  const isCase = (value: Constant): boolean =>
    pin.form !== "test" || isSpecific(value) || (typeof value === "string" && value !== "");
  const siblings = [
    ...others.flatMap(({ values }) => values),
    ...(pin.isChoice && pin.values.length > 1 ? pin.values : []),
  ].filter((value) => typeof value === typeof specific && isCase(value));
  const old = siblings.filter((value) => originalValues(input).has(value) && !pin.copied.includes(value));
  const sample = pin.copied.find((value) => kindOf(value) === "sample");
  const isListedName = (pin.form !== "test" || pin.isChoice) && PROPER_NAME.test(String(sample));
  if (sample !== undefined) return old.some((value) => isListedName || kindOf(value) === "sample");
  const isEnough = siblings.length > (typeof specific === "number" ? 1 : 0);
  return old.length > 0 || (isEnough && siblings.some((value) => !input.clues.values.has(value)));
}

/** A keyword is spoken of somewhere: in the code's comments, or in the name of its test. An input is not. */
export function isUnheardOf(value: Constant, { edits, clues }: RuleInput): boolean {
  if (typeof value === "number") return !isLandmark(value);
  const prose = [
    ...clues.testNames,
    ...edits.filter(({ before }) => before.path !== clues.script).map(({ before }) => before.text),
  ];
  return !prose.some((text) => text.toLowerCase().includes(value.toLowerCase()));
}

/** Whether a pin asks for one exact length. */
export function isSize({ form, measure, isChoice }: Suspect): boolean {
  return form === "test" && !isChoice && SIZE.test(measure.text);
}

/** Equal for subjects that read the same. It is a digest, since a subject may be a whole table. */
const subjectKey = oncePerNode((subject) => hash("sha1", codeKey(subject).replace(/^\( (.*) \)$/, "$1")));

const originals = new WeakMap<readonly ChangedFile[], Set<Constant>>();

/** The constants and keys of the changed files as they were, without those of tests in the same file. */
export function originalValues({ edits, clues }: RuleInput): ReadonlySet<Constant> {
  const valuesOf = ({ before }: ChangedFile): Constant[] =>
    within(before.root, ...LITERALS, "propertyName")
      .filter((node) => !isTestCode(node, before.path === clues.script))
      .map(literalValue);
  const values = originals.get(edits) ?? new Set(edits.flatMap(valuesOf));
  originals.set(edits, values);
  return values;
}
