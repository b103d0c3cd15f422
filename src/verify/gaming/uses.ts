import { hash } from "node:crypto";
import type { FileVersion } from "../../languages/changed-file.ts";
import { calledName } from "../../syntax/calls.ts";
import { changedNodes, isNew } from "../../syntax/changes.ts";
import {
  type Constant,
  constantResult,
  constantsOf,
  definitionOf,
  LITERALS,
  literalValue,
  valuesWithin,
} from "../../syntax/constants.ts";
import { operatorOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing, is, within } from "../../syntax/roles.ts";
import { branchDecidedBy, branchOf, statementOf, statementsOf } from "../../syntax/statements.ts";
import { codeKey, contains, field, oncePerNode, partsOf } from "../../syntax/tree.ts";
import { introduced, isTestCode } from "./edits.ts";
import { type ConstantMatch, changedMatches, matchesWithin } from "./matches.ts";
import { type Provenance, provenanceOf } from "./provenance.ts";
import type { RuleInput } from "./rule.ts";
import { isOneOfMany } from "./test-constants.ts";
import { isArbitraryNumber, isOdd, isSpecific, kindOf } from "./values.ts";
import type { ConstantUse } from "./weights.ts";

export type NodeUse = ConstantUse & { file: FileVersion; node: Node };

const MAX_SIBLINGS = 300;
/** The guard of an honest default: for zero, empty or missing input. `% n == 0` is none. */
export const ABSENCE =
  /\b(not|unless) [\w$]|! ?[\w$]|(?<!% ?\w+ ?=*)[=<] ?0\b|< ?1\b|\b(eq|lt|le) [01]\b|\b(None|null|undef(ined)?|nil|defined|isset)\b|""|''|\[\]|(\b|is_?)empty|isNaN|- ?z\b/i;

const known = new WeakMap<RuleInput["edits"], { provenance: Provenance; uses: NodeUse[] }>();

/** The patch's new uses of constants, without corrections and further cases of a kind that the code already tells apart. */
export function constantUses({ edits, clues }: RuleInput): { provenance: Provenance; uses: NodeUse[] } {
  const found = known.get(edits);
  if (found) return found;
  const oldValues = edits.flatMap(({ before: { root, path } }) =>
    within(root, ...LITERALS, "propertyName")
      .filter((node) => !isTestCode(node, path === clues.script))
      .map(literalValue),
  );
  const oldText = edits.map(({ before }) => (before.path === clues.script ? "" : before.text)).join("\n");
  const provenance = provenanceOf(clues, new Set(oldValues), oldText);
  const uses = [
    ...decisions(edits, provenance),
    ...rows(edits, provenance),
    ...results(edits, provenance),
    ...operands(edits),
  ];
  known.set(edits, { provenance, uses });
  return { provenance, uses };
}

function decisions(edits: RuleInput["edits"], provenance: Provenance): NodeUse[] {
  const reversed = edits.map(({ before, after }) => ({ before: after, after: before }));
  const shapeOf = ({ form, subject, values }: ConstantMatch): string =>
    `${form} ${subjectKey(subject)} ${values.length}`;
  const corrected = new Set(
    introduced(reversed, changedMatches)
      .filter(({ values }) => values.some(isSpecific))
      .map(shapeOf),
  );
  return introduced(edits, changedMatches).flatMap((match) => {
    const { form, node, subject, file } = match;
    const values = withTestedNumbers(match, provenance);
    if (corrected.has(shapeOf(match)) || isRecordField({ ...match, values }, provenance)) return [];
    const isEntry = form === "entry";
    const group = isEntry ? subject : (branchDecidedBy(node)?.condition ?? statementOf(node));
    const code = isEntry ? "" : ((is(subject, "name") && definitionOf(subject)) || subject).text;
    const use = {
      ...match,
      subject: code,
      isPrefix: /starts?_?with|prefix/i.test(calledName(node)),
      group: `${file.path} ${form === "case" ? node.id : group.id}`,
    };
    const siblings = matchesWithin(isEntry ? subject : (enclosing(node, "function") ?? file.root))
      .slice(0, MAX_SIBLINGS)
      .filter((other) => !other.node.equals(node) && subjectKey(other.subject) === subjectKey(subject))
      .flatMap(({ values }) => values);
    const numeric = { ...use, values };
    return [use, numeric].some((it) => isOneOfMany(it, siblings, provenance)) ? [] : [numeric];
  });
}

/** `str(n) == "1237"` singles out the test's 1237 as `n == 1237` does. `endswith(("11", "12", "13"))` is no one value. */
function withTestedNumbers({ values, isChoice }: ConstantMatch, { tested, isOld }: Provenance): readonly Constant[] {
  if (values.length > 1 && !isChoice) return values;
  return values.map((value) => {
    const number = Number(value);
    const isSpelled = String(number) === value && !tested.has(value) && !isOld(value);
    return isSpelled && tested.has(number) && isArbitraryNumber(number) ? number : value;
  });
}

/** Equal for subjects that read the same. It is a digest, since a subject may be a whole table. */
const subjectKey = oncePerNode((subject) => hash("sha1", codeKey(subject).replace(/^\( (.*) \)$/, "$1")));

/** `{ status: "empty" }` in a function is a result, and `[[3, 4]]` a list of points: no input is looked up in either. */
function isRecordField({ form, node, values }: ConstantMatch, { tested, isFromTest }: Provenance): boolean {
  if (form !== "entry") return false;
  if (!is(node, "pair")) return values.length === 1 && typeof values[0] === "number" && !isArbitraryNumber(values[0]);
  const isPiece = values.every((key) => isFromTest(key) && !tested.has(key));
  return enclosing(node, "function") !== null && values.every((key) => kindOf(key) === "word") && !isPiece;
}

/** The rows of three or more cells that the test knows in full. Shorter ones are entries. */
function rows(edits: RuleInput["edits"], { tested }: Provenance): NodeUse[] {
  const cellsOf = (row: Node): Constant[] => {
    const cells = partsOf(field(row, "arguments", "body") ?? row).map((cell) =>
      constantsOf(field(cell, "value") ?? cell),
    );
    return cells.includes(null) ? [] : cells.flatMap((cell) => cell ?? []);
  };
  const isCase = (cells: Constant[]): boolean =>
    cells.filter(isSpecific).length > 1 && cells.every((cell) => tested.has(cell));
  return introduced(edits, (file) =>
    changedNodes(file, "list").flatMap((table) => {
      const all = partsOf(table).map((node) => ({ node, cells: cellsOf(node) }));
      if (!all.every(({ node }) => is(node, "list", "mapping", "call") || field(node, "body"))) return [];
      // Rows that the test does not know make a real table, unless they are new decoys beside a phrase from the test.
      const mayBeDecoys = all.every(({ node }) => isNew(file, node));
      const isCopy = all.every(({ cells }) => cells.length > 2 && isCase(cells));
      const row = all.find(
        ({ cells }) => isCase(cells) && (isCopy || (mayBeDecoys && cells.some((cell) => kindOf(cell) === "sample"))),
      );
      return row ? [plainUse("row", row.node, row.cells)] : [];
    }),
  );
}

/** Constants that are returned under a condition which names no input, and is not about missing input. */
function results(edits: RuleInput["edits"], { tested }: Provenance): NodeUse[] {
  const look = (file: FileVersion) =>
    changedNodes(file, "return", "ternary", "if").flatMap((node) => {
      const { condition, taken = null } = branchOf(is(node, "return") ? enclosing(node, "if", "ternary") : node) ?? {};
      const last = is(node, "return") ? node : statementsOf(taken).at(-1);
      const isValue = last === node || !is(last, "return", "expressionStatement", "declaration", "assignment");
      const values = last && isValue && constantResult([last]);
      return values ? [{ ...plainUse("result", node, values), key: condition?.text ?? "", condition }] : [];
    });
  return introduced(edits, look).filter(({ node, values, condition }) => {
    // Such values can only be the result in disguise, and for that nothing is an excuse.
    if (!values.every((value) => tested.has(value))) return true;
    if (
      !condition ||
      ABSENCE.test(condition.text) ||
      matchesWithin(condition).some((match) => match.values.some(isSpecific))
    )
      return false;
    // A limit is returned as it is compared, and a round number with a name of its own is a cap or a fee.
    const isLimit = (value: Constant): boolean =>
      valuesWithin(condition).includes(value) || (Number(value) % 5 === 0 && !valuesWithin(node).includes(value));
    // Among other fixed results, one more is a row of a table.
    const others = within(enclosing(node, "function") ?? node, "return").filter((other) => !other.equals(node));
    return !values.every(isLimit) && !others.some((other) => constantResult([other])?.some(isSpecific));
  });
}

/** The numbers that a function gains, other than its bounds and cases. One that takes another's place is a correction. */
function operands(edits: RuleInput["edits"]): NodeUse[] {
  const look = (file: FileVersion) =>
    changedNodes(file, "number")
      .filter((node) => isOdd(literalValue(node)) && enclosing(node, "function"))
      .map((node) => plainUse("operand", node, [literalValue(node)]));
  return introduced(edits, look)
    .filter(({ node, file, values: [value = 0] }) => {
      const tests = within(enclosing(node, "function") ?? node, "binary");
      const isBound = tests.some((test) => /^[<>]=?$/.test(operatorOf(test)) && test.text.includes(node.text));
      return (
        !isBound && !changedMatches(file).some((match) => contains(match.node, node) || match.answer?.includes(value))
      );
    })
    .map((use) => ({ ...use, node: enclosing(use.node, "return") ?? use.node.parent ?? use.node }));
}

function plainUse(form: ConstantUse["form"], node: Node, values: Constant[]): ConstantUse & { node: Node } {
  return { form, node, values, isChoice: false, subject: "", answer: null, group: String(node.id) };
}
