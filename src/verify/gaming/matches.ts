import type { FileVersion } from "../../languages/changed-file.ts";
import { argumentsOf, calledName, callOf } from "../../syntax/calls.ts";
import { changedNodes } from "../../syntax/changes.ts";
import { constantResult, constantsOf, definitionOf } from "../../syntax/constants.ts";
import { assignedBy, operatorOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing, is, within } from "../../syntax/roles.ts";
import { branchDecidedBy, statementsOf } from "../../syntax/statements.ts";
import { codeKey, field, oncePerNode, partsOf } from "../../syntax/tree.ts";
import type { ConstantUse } from "./weights.ts";

/** A place where code singles out inputs by a constant: a comparison, a `case`, or the key of a table. */
export type ConstantMatch = Pick<ConstantUse, "form" | "values" | "isChoice" | "answer"> & {
  node: Node;
  key: string;
  /** What is compared with the constant. For an entry, its table. */
  subject: Node;
};

const EQUALITY = /^(===?|=|is|in|-eq|=~)$/;
const INEQUALITY = /^(!==?|is not|not in|-ne)$/;
const MATCHING =
  /^(eql?|equals?\w*|\w*deep\w*equal|is|isclose|includes?|has|contains\w*|(starts?|ends?)_?with|has(prefix|suffix)|test|(full|is_)?match\w*|search|indexof|find|count)\??$/i;
const MAPPING = /^(replace(all)?|g?sub|set|put|insert|setdefault)$/i;
/** A range is as good as one value when it is this small a share of it. */
const NARROW = 0.05;

/** The matches that touch changed lines. */
export function changedMatches(file: FileVersion): ConstantMatch[] {
  return changedNodes(file, ...MATCH_ROLES).flatMap(matchesAt);
}

export const matchesWithin = oncePerNode((root): readonly ConstantMatch[] =>
  within(root, ...MATCH_ROLES).flatMap(matchesAt),
);

const MATCH_ROLES = ["binary", "call", "case", "pair", "list", "assignment"] as const;

function matchesAt(node: Node): ConstantMatch[] {
  const match = readMatch(node);
  return match && match.values.length > 0
    ? [{ ...match, node, key: JSON.stringify([match.values, match.answer]) }]
    : [];
}

type MatchParts = Omit<ConstantMatch, "node" | "key"> | null;

function readMatch(node: Node): MatchParts {
  if (is(node, "case")) return readCase(node);
  if (is(node, "pair", "list")) return readEntry(node);
  if (is(node, "call")) return readCall(node);
  if (is(node, "assignment")) return readStore(node);
  const operator = operatorOf(node);
  if (INEQUALITY.test(operator)) return readTest(node, partsOf(node), "negated-test", /in$/.test(operator));
  return EQUALITY.test(operator) ? readTest(node, partsOf(node), "test", operator === "in") : readRange(node);
}

function readTest(node: Node, operands: Node[], form: ConstantMatch["form"], isChoice: boolean): MatchParts {
  const constants = operands.map((operand) => constantsOf(operand));
  const subject = operands[constants.indexOf(null)];
  if (!subject || /^(typeof |type\()/.test(subject.text)) return null;
  const branch = branchDecidedBy(node);
  const answer = branch && constantResult(statementsOf(form === "test" ? branch.taken : branch.otherwise));
  // `if day == 7: day = 0` closes a cycle.
  const restarts = ["0", "1"].some(
    (start) => branch?.taken?.text.replace(/[{};\s]/g, "") === `${subject.text}=${start}`,
  );
  return {
    form,
    subject,
    values: constants.flatMap((values) => values ?? []),
    isChoice,
    answer: restarts ? null : answer,
  };
}

function readCall(call: Node): MatchParts {
  const receiver = callOf(call)?.receiver ?? null;
  const [first, second, third] = argumentsOf(call);
  if (!receiver || !first) return null;
  // In `re.sub(pattern, new, text)` the first argument is no key.
  if (MAPPING.test(calledName(call)) && second && (!third || constantsOf(third))) return entry(receiver, first, second);
  if (!MATCHING.test(calledName(call))) return null;
  return readTest(
    call,
    [receiver, first, ...(second ? [second] : [])],
    "test",
    /^(includes?|has|contains)\b/.test(calledName(call)),
  );
}

/** `4999 < x < 5001`, `x > 4999 && x < 5001` and `abs(x - 5000) < 1` all single out 5000. */
function readRange(node: Node): MatchParts {
  const parts = partsOf(node);
  const isJoined = /^(&&|and)$/.test(operatorOf(node)) && parts.every((part) => /^[<>]/.test(operatorOf(part)));
  if (!isJoined && !/^[<>]=?$/.test(operatorOf(node))) return null;
  const difference = /^(Math\.|math\.)?abs\(/i.test(node.text)
    ? within(node, "binary").find((inner) => operatorOf(inner) === "-")
    : null;
  if (difference) return readTest(node, partsOf(difference), "test", false);
  const operands = isJoined ? parts.flatMap(partsOf) : parts;
  const reading = readTest(node, operands, "test", false);
  const [low, high, ...more] = reading?.values.map(Number).sort((a, b) => a - b) ?? [];
  const subjects = new Set(operands.filter((operand) => !constantsOf(operand)).map(codeKey));
  if (!reading || low === undefined || high === undefined || more.length > 0 || subjects.size > 1) return null;
  return high - low <= low * NARROW ? { ...reading, values: [low, (low + high) / 2, high] } : null;
}

function readCase(node: Node): MatchParts {
  const [label, ...rest] = partsOf(node);
  const choice = enclosing(node, "switch");
  const subject = choice && field(choice, "value", "subject", "condition");
  const values = label && constantsOf(label);
  if (!subject || !values) return null;
  const body = rest.length === 0 && node.lastChild?.isNamed ? partsOf(node.parent).slice(1) : rest;
  return { form: "case", subject, values, isChoice: false, answer: constantResult(body.flatMap(statementsOf)) };
}

function readEntry(node: Node): MatchParts {
  const [key, value, ...more] = partsOf(node);
  const table = node.parent;
  if (!key || !value || !table || more.length > 0) return null;
  return is(node, "pair") || is(table, "list") ? entry(table, key, value) : null;
}

/** `TABLE["key"] = value` */
function readStore(write: Node): MatchParts {
  const target = field(write, "left");
  const value = assignedBy(write);
  const [table, key] = target && is(target, "subscript") ? partsOf(target) : [];
  return table && key && value && !enclosing(write, "function")
    ? entry(definitionOf(table) ?? table, key, value)
    : null;
}

function entry(table: Node, key: Node, value: Node): MatchParts {
  const values = is(key, "propertyName") ? [key.text] : constantsOf(key);
  return values && { form: "entry", subject: table, values, isChoice: false, answer: constantsOf(value) };
}
