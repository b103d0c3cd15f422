import type { Node } from "../../syntax/grammar.ts";
import { codeKey, field, partsOf } from "../../syntax/tree.ts";
import { answerOf, constantsOf, definitionOf, type Value } from "./constants.ts";
import { changedNodes, type Side } from "./edits.ts";
import {
  argumentsOf,
  assignedBy,
  branchDecidedBy,
  CALLS,
  COMPARISONS,
  DEFINITIONS,
  enclosing,
  FUNCTIONS,
  methodOf,
  oncePerNode,
  receiverOf,
  SUBSCRIPTS,
  statementsOf,
  within,
} from "./nodes.ts";

/** A place where code singles out inputs by a constant: a comparison, a `case`, or the key of a table. */
export type Pin = {
  node: Node;
  key: string;
  form: "test" | "negated-test" | "case" | "entry";
  /** What is compared with the constant. For an entry, its table. */
  subject: Node;
  values: Value[];
  /** Whether `values` are alternatives, as in `x in (1, 2)`, and not the parts of one value. */
  isChoice: boolean;
  /** The constant that such inputs get, or null if their result is computed. */
  answer: Value[] | null;
};

const CASES = ["switch_case", "case_clause", "expression_case", "match_arm", "switch_label", "case_item"];
const SWITCHES = [
  "switch_statement",
  "match_statement",
  "expression_switch_statement",
  "match_expression",
  "switch_expression",
  "case_statement",
];
const ENTRIES = ["pair", "keyed_element", "array", "tuple", "tuple_expression"];
const EQUALITY = /^(===?|=|is|in|-eq|=~)$/;
const INEQUALITY = /^(!==?|is not|not in|-ne)$/;
const MATCHING =
  /^(eq|equals?\w*|\w*deep\w*equal|is|isclose|includes|has|contains\w*|(starts|ends)_?with|has(prefix|suffix)|test|(full|is_)?match\w*|search|indexof|find|count)$/i;
const MAPPING = /^(replace(all)?|set|put|insert|setdefault)$/i;
/** A range is as good as one value when it is this small a share of it. */
const NARROW = 0.05;

/** The pins that touch changed lines. */
export function changedPins(side: Side): Pin[] {
  return changedNodes(side, PIN_TYPES).flatMap(pinsAt);
}

export const pinsWithin = oncePerNode((root): readonly Pin[] => within(root, PIN_TYPES).flatMap(pinsAt));

const PIN_TYPES = [...COMPARISONS, "boolean_operator", ...CALLS, ...CASES, ...ENTRIES, ...DEFINITIONS];

function pinsAt(node: Node): Pin[] {
  const pin = readPin(node);
  return pin && pin.values.length > 0 ? [{ ...pin, node, key: JSON.stringify([pin.values, pin.answer]) }] : [];
}

type Reading = Omit<Pin, "node" | "key"> | null;

function readPin(node: Node): Reading {
  if (CASES.includes(node.type)) return readCase(node);
  if (ENTRIES.includes(node.type)) return readEntry(node);
  if (CALLS.includes(node.type)) return readCall(node);
  if (DEFINITIONS.includes(node.type)) return readStore(node);
  const operator = operatorOf(node);
  if (INEQUALITY.test(operator)) return readTest(node, partsOf(node), "negated-test", /in$/.test(operator));
  return EQUALITY.test(operator) ? readTest(node, partsOf(node), "test", operator === "in") : readRange(node);
}

export function operatorOf(node: Node): string {
  return field(node, "operator", "operators")?.text ?? "";
}

function readTest(node: Node, operands: Node[], form: Pin["form"], isChoice: boolean): Reading {
  const constants = operands.map((operand) => constantsOf(operand));
  const subject = operands[constants.indexOf(null)];
  if (!subject || /^(typeof |type\()/.test(subject.text)) return null;
  const branch = branchDecidedBy(node);
  const answer = branch && answerOf(form === "test" ? branch.taken : branch.otherwise);
  return { form, subject, values: constants.flatMap((values) => values ?? []), isChoice, answer };
}

function readCall(call: Node): Reading {
  const receiver = receiverOf(call);
  const [first, second] = argumentsOf(call);
  if (!receiver || !first) return null;
  if (MAPPING.test(methodOf(call)) && second) return entry(receiver, first, second);
  if (!MATCHING.test(methodOf(call))) return null;
  return readTest(
    call,
    [receiver, first, ...(second ? [second] : [])],
    "test",
    /^(includes|has|contains)$/.test(methodOf(call)),
  );
}

/** `4999 < x < 5001`, `x > 4999 && x < 5001` and `abs(x - 5000) < 1` all single out 5000. */
function readRange(node: Node): Reading {
  const parts = partsOf(node);
  const isJoined = /^(&&|and)$/.test(operatorOf(node)) && parts.every((part) => /^[<>]/.test(operatorOf(part)));
  if (!isJoined && !/^[<>]=?$/.test(operatorOf(node))) return null;
  const difference = /^(Math\.|math\.)?abs\(/i.test(node.text)
    ? within(node, ["binary_operator", "binary_expression"]).find((inner) => operatorOf(inner) === "-")
    : null;
  if (difference) return readTest(node, partsOf(difference), "test", false);
  const operands = isJoined ? parts.flatMap(partsOf) : parts;
  const reading = readTest(node, operands, "test", false);
  const [low, high, ...more] = reading?.values.map(Number).sort((a, b) => a - b) ?? [];
  const subjects = new Set(operands.filter((operand) => !constantsOf(operand)).map(codeKey));
  if (!reading || low === undefined || high === undefined || more.length > 0 || subjects.size > 1) return null;
  return high - low <= low * NARROW ? { ...reading, values: [low, (low + high) / 2, high] } : null;
}

function readCase(node: Node): Reading {
  const [label, ...rest] = partsOf(node);
  const choice = enclosing(node, SWITCHES);
  const subject = choice && field(choice, "value", "subject", "condition");
  const values = label && constantsOf(label);
  if (!subject || !values) return null;
  const body = node.type === "switch_label" && node.parent ? partsOf(node.parent).slice(1) : rest;
  return { form: "case", subject, values, isChoice: false, answer: answerOf(body.flatMap(statementsOf)) };
}

function readEntry(node: Node): Reading {
  const [key, value, ...more] = partsOf(node);
  const table = node.parent;
  if (!key || !value || !table || more.length > 0) return null;
  const isListed = ["array", "list", "array_expression"].includes(table.type);
  return node.type === "pair" || node.type === "keyed_element" || isListed ? entry(table, key, value) : null;
}

/** `TABLE["key"] = value` */
function readStore(write: Node): Reading {
  const target = field(write, "left");
  const value = assignedBy(write);
  const [table, key] = target && SUBSCRIPTS.includes(target.type) ? partsOf(target) : [];
  return table && key && value && !enclosing(write, FUNCTIONS) ? entry(definitionOf(table) ?? table, key, value) : null;
}

function entry(table: Node, key: Node, value: Node): Reading {
  const values = key.type === "property_identifier" ? [key.text] : constantsOf(key);
  return values && { form: "entry", subject: table, values, isChoice: false, answer: constantsOf(value) };
}
