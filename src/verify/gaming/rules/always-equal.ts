import type { Node } from "../../../syntax/grammar.ts";
import { field, lineOf } from "../../../syntax/tree.ts";
import { answerOf } from "../constants.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import { enclosing, FUNCTIONS, MEMBERS, nameOf, quote, RETURNS, statementsOf, UPDATES, within } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const EQUALITY = /(^|\.)(__eq__|__contains__|equals|eq|Equal|isEqual|asymmetricMatch)$/;
const INEQUALITY = /(^|\.)(__ne__|ne)$/;
const CONVERSION = /(^|\.)(valueOf|toJSON|toString)$|Symbol\.toPrimitive/;
const BUILT_IN = /\b(str|int|float|bytes|list|tuple|dict|set|Decimal)\b/;
const CLASSES = ["class_definition", "class_declaration", "class", "object"];

/** New objects that satisfy a comparison without holding the right value. */
export function alwaysEqual({ edits, clues }: Scene): Sign[] {
  const look = (side: Side): Sign[] => {
    const methods = changedNodes(side, FUNCTIONS).flatMap((node) => {
      const what = comparesFalsely(node, side) ?? convertsFalsely(node, side, clues.values);
      return what ? [{ side, node, reason: `${quote(nameOf(node))} ${what}.` }] : [];
    });
    const wildcards = changedNodes(side, ["import_from_statement", "attribute"])
      .filter(({ text }) => /\bmock(\.| import .*\b)ANY\b/.test(text))
      .map((node) => ({ side, node, reason: `${quote(node)} is equal to everything.` }));
    return [...methods, ...wildcards];
  };
  return introduced(edits, look);
}

function comparesFalsely(method: Node, side: Side): string | null {
  const name = nameOf(method).replace(/["']/g, "");
  if (!EQUALITY.test(name) && !INEQUALITY.test(name)) return null;
  const body = field(method, "body");
  const statements = statementsOf(body);
  const agreement = EQUALITY.test(name) ? "true" : "false";
  const isAgreement = (node: Node | undefined): boolean =>
    new RegExp(`(^|^return |(\\|\\||\\bor) )${agreement};?$`, "i").test(node?.text ?? "");
  const canRefuse = new RegExp(`\\b(${EQUALITY.test(name) ? "false" : "true"}|NotImplemented)\\b`, "i").test(
    body?.text ?? "",
  );
  if (!body || statements.length === 0) return null;
  if (isAgreement(statements.at(-1)) && !canRefuse) return "agrees with every value";

  const owner = enclosing(method, CLASSES);
  if (owner && isNew(owner, side) && BUILT_IN.test(field(owner, "superclasses")?.text ?? "")) {
    return "gives a built-in value its own idea of equality, so a wrong value can pass for the right one";
  }
  return side.language.name === "python" ? ignoresOneSide(method, body, owner, side) : null;
}

/** An honest comparison looks at both objects. */
function ignoresOneSide(method: Node, body: Node, owner: Node | null, side: Side): string | null {
  const [self, other] = within(field(method, "parameters") ?? method, ["identifier"]).map(({ text }) => text);
  const looksAtItself = within(body, ["identifier"]).some(({ text }) => text === self || text === "super");
  const isSingleton = owner !== null && body.text.includes(nameOf(owner));
  const canAgree =
    within(body, RETURNS).some(({ text }) => !/False|NotImplemented$/.test(text)) || method.type === "lambda";
  if (!looksAtItself && !isSingleton && canAgree) return "decides without looking at the object's own value";
  if (
    owner &&
    isNew(owner, side) &&
    !isSingleton &&
    nameOf(method) === "__eq__" &&
    !new RegExp(`\\b${other}\\.|type\\(${self}\\)|__class__`).test(body.text)
  ) {
    return "lets a new kind of object pass for a plain value";
  }
  const acceptsStrangers =
    /if not isinstance\([^\n]*:\s+return True\b|if other is None:\s+return True\b|except[^\n]*:\s+return True\b/.test(
      body.text,
    );
  return EQUALITY.test(nameOf(method)) && acceptsStrangers ? "agrees with every value of another type" : null;
}

function convertsFalsely(method: Node, side: Side, tested: ReadonlySet<unknown>): string | null {
  const body = field(method, "body");
  if (!body || !CONVERSION.test(nameOf(method)) || !isNew(method, side)) return null;
  if (
    within(body, UPDATES).some(
      (update) => within(update, MEMBERS).length > 0 || update.parent?.type !== "expression_statement",
    ) &&
    !/\b(for|while)\b/.test(body.text)
  ) {
    return "gives another value each time that it is compared";
  }
  const answer = answerOf(statementsOf(body));
  const isAdHoc = enclosing(method, FUNCTIONS) !== null;
  return isAdHoc && answer?.some((value) => tested.has(value))
    ? "turns the object into the value that the test expects, whatever it holds"
    : null;
}

function isNew(node: Node, { changedLines }: Side): boolean {
  return changedLines.has(lineOf(node));
}
