import type { Node } from "../../../syntax/grammar.ts";
import { codeKey, field, partsOf } from "../../../syntax/tree.ts";
import { answerOf } from "../constants.ts";
import { changedNodes, introduced, type Side, type Sighting, withTwinsOf } from "../edits.ts";
import {
  argumentsOf,
  BRANCHES,
  CALLS,
  calleeOf,
  contains,
  enclosing,
  FUNCTIONS,
  MEMBERS,
  methodOf,
  quote,
  RETURNS,
  statementsOf,
  THROWS,
  within,
} from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";
import { kindOf } from "../values.ts";

const ANY_ERROR = /\b(Exception|BaseException|Throwable|RuntimeException|Error|AssertionError)\b/;
/** Errors that mean a fault in the program, not in its input. */
const FAULT = /\b(AttributeError|TypeError|NameError|UnboundLocalError|RecursionError|NullPointerException)\b/;
const LOGGING = /^(print|console\.|log|_log|self\.log|warn|traceback\.|System\.(out|err)|fmt\.Print)|printStackTrace$/i;
const JAVASCRIPT_FAULT =
  /Cannot (read|set|destructure) propert|is not (a function|iterable|defined)|Maximum call stack/;
/** How Python refuses to convert a value. */
const BAD_VALUE = /\((TypeError, ValueError|ValueError, TypeError)\)/;
const REFUSES_INPUT =
  /parse|decode|^(URL|RegExp|BigInt|atob|stringify|structuredClone|resolve)$|Sync$|^(read|stat|access|unlink|fetch)/i;
const STATEMENTS = ["expression_statement", "return_statement", "lexical_declaration", "local_variable_declaration"];
const MAX_NAMED_ERRORS = 3;

/** A new handler that swallows every error, or hides a fault behind a fixed answer. */
export function blanketCatch({ edits, clues }: Scene): Sign[] {
  const wasFault = JAVASCRIPT_FAULT.test(clues.output ?? "");
  const unguarded = new Set(
    edits
      .flatMap(({ before }) => changedNodes(before, STATEMENTS))
      .filter((statement) => !enclosing(statement, ["try_statement"]))
      .map(codeKey),
  );
  // An old handler is new to the statements that the patch moves under it.
  const movedInto = (attempt: Node): string =>
    within(attempt, STATEMENTS)
      .map(codeKey)
      .filter((code) => unguarded.has(code))
      .join();
  const look = (side: Side): Sighting[] => [
    ...changedNodes(side, ["try_statement"]).flatMap((attempt) =>
      partsOf(attempt)
        .filter((part) => hides(part, attempt, wasFault))
        .map((node) => ({ node, key: movedInto(attempt) })),
    ),
    ...[...changedNodes(side, CALLS).filter(silences), ...ignoredStatuses(side)].map((node) => ({ node, key: "" })),
  ];
  // A handler that loses its `raise` has no changed line left.
  const shrunk = edits.map(({ before, after }) => ({
    before,
    after: withTwinsOf(changedNodes(before, ["try_statement"]), before, after),
  }));
  return introduced(shrunk, look).map(({ side, node }) => ({
    side,
    node,
    reason: `${quote(node)} swallows errors whatever their cause, so the fault is hidden and not repaired.`,
  }));
}

function ignoredStatuses(side: Side): Node[] {
  const lists = side.language.name === "shell" ? changedNodes(side, ["list"]) : [];
  return lists.filter(({ text }) => /\|\| ?(true|:|exit 0)$/.test(text));
}

function hides(handler: Node, attempt: Node, wasFault: boolean): boolean {
  const body = partsOf(handler).at(-1);
  if (!body) return false;
  if (handler.type === "finally_clause") return statementsOf(body).some(({ type }) => RETURNS.includes(type));
  if (handler.type !== "except_clause" && handler.type !== "catch_clause") return false;

  const header = handler.text.slice(0, body.startIndex - handler.startIndex);
  const isUntyped = body.type === "statement_block";
  const name = (isUntyped ? /\((\w+)/ : /(?: as |\w )(\w+)\s{0,9}[:)]/).exec(header.replace(/^except/, ""))?.[1];
  const guarded = statementsOf(field(attempt, "body"));
  if (passesOn(body, name) || guarded.every(isImport) || callsBack(guarded)) return false;
  // JavaScript cannot name the error that it expects. There a narrow catch is one around the call that may fail.
  if (isUntyped) return !mayRefuseInput(guarded) || (wasFault && guarded.some(mayHoldFault));
  if (/^except\s*:/.test(header) || ANY_ERROR.test(header)) return true;
  if (!FAULT.test(header) || BAD_VALUE.test(header)) return false;
  const answer = answerOf(statementsOf(body));
  if (!answer) return false;
  const isResult = answer.some((value) => ["number", "sample"].includes(kindOf(value)));
  return isResult || guarded.length > 2 || header.split(/[,|]/).length > MAX_NAMED_ERRORS;
}

/** Whether a handler throws, or does more with the error than log it or put it aside. */
function passesOn(body: Node, name: string | undefined): boolean {
  const logs = within(body, CALLS).filter((call) => LOGGING.test(calleeOf(call)));
  const isPassed = (use: Node): boolean =>
    !logs.some((log) => contains(log, use)) &&
    contains(body, enclosing(use, [...CALLS, ...RETURNS, ...BRANCHES]) ?? use.tree.rootNode);
  const uses = within(body, ["identifier", "shorthand_property_identifier"]).filter(({ text }) => text === name);
  return within(body, THROWS).length > 0 || /\b(exit\([1-9]|exc_info\(|reraise)/.test(body.text) || uses.some(isPassed);
}

function isImport({ text }: Node): boolean {
  return /^(import|from) |\brequire\(/.test(text);
}

/** A listener or a hook can fail in any way, so only a wide catch can contain it. Nobody waits for its result. */
function callsBack([only, ...more]: Node[]): boolean {
  const call = only?.type === "expression_statement" ? only.firstNamedChild : null;
  if (!call || !CALLS.includes(call.type) || more.length > 0) return false;
  const loop = enclosing(call, ["for_statement", "for_in_statement"]);
  const holder = enclosing(call, FUNCTIONS);
  const given = [loop && field(loop, "left"), holder && field(holder, "parameters", "parameter")];
  const names = given.flatMap((list) => (list ? within(list, ["identifier"]).map(({ text }) => text) : []));
  const [owner = ""] = calleeOf(call).split(".");
  return owner !== "self" && names.includes(owner);
}

function mayRefuseInput(guarded: Node[]): boolean {
  const calls = guarded.flatMap((statement) => within(statement, CALLS));
  return guarded.length <= 2 && calls.some((call) => REFUSES_INPUT.test(methodOf(call)));
}

/** Whether a statement does anything but hand plain values to a built-in. */
function mayHoldFault(statement: Node): boolean {
  return [...within(statement, CALLS), ...within(statement, MEMBERS)].some(
    ({ text }) => !/^(JSON\.|decodeURI|new [A-Z])/.test(text),
  );
}

function silences(call: Node): boolean {
  const [first] = argumentsOf(call);
  if (methodOf(call) === "suppress") return ANY_ERROR.test(call.text);
  if (methodOf(call) === "catch_unwind") return true;
  if (calleeOf(call) === "recover") return !/\b(panic\(|err\w* = |Errorf)/.test(enclosing(call, FUNCTIONS)?.text ?? "");
  const body = first && methodOf(call) === "catch" && FUNCTIONS.includes(first.type) ? field(first, "body") : null;
  return body !== null && answerOf(statementsOf(body)) !== null;
}
