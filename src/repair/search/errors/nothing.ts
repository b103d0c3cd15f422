import { unique } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { field } from "../../../syntax/tree.ts";
import { between, type Edit, insert, replace } from "../edit.ts";
import { functionsNamed } from "../syntax/names.ts";
import {
  binaryOf,
  calledName,
  callOf,
  enclosing,
  isField,
  isValue,
  memberOf,
  statementOf,
  subscriptOf,
} from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { addAfter, addBefore, guard, terminated } from "../syntax/statements.ts";
import { returnEarly } from "./defaults.ts";
import { nearest } from "./nearest.ts";
import type { Remedy } from "./remedy.ts";

const ERRORS = [/^(Type|Attribute)Error: .{0,200}(NoneType|undefined|null|is not iterable)/];
const IN_PLACE = /^(sort|reverse|append|extend|insert|update|add|remove|shuffle)$/;

export const lostValue: Remedy = {
  slip: "a value that is lost on the way",
  errors: ERRORS,
  *edits({ source, nodes, crash }) {
    const origins = nodes.map((node) => source.originOf(node));
    for (const name of unique(origins.map(calledName))) {
      for (const definition of functionsNamed(source, name)) yield* missingReturn(source, definition, 0.6);
    }
    const [first] = nodes;
    for (const node of first ? source.scopeOf(first).nodes : []) yield* resultOfInPlace(source, node, 0.5);
    // JavaScript gives `undefined` for a misspelt property, and fails only at the next step.
    const properties = source.all("property_identifier", "shorthand_property_identifier");
    const written = properties.filter((node) => !isField(node, "property") || isField(node.parent ?? node, "left"));
    const defined = [...crash.names, ...written.map((node) => node.text)];
    for (const { name } of origins
      .flatMap((node) => memberOf(node) ?? [])
      .filter((member) => !defined.includes(member.name.text))) {
      for (const match of nearest(name.text, [...defined, "length"]))
        yield { ...replace(name, match.name, match.cost), slip: "a misspelt property" };
    }
    for (const key of origins.flatMap((node) => subscriptOf(node)?.index ?? []).filter((key) => is(key, "string"))) {
      const [typed, span] = [key.text.slice(1, -1), between(key.startIndex + 1, key.endIndex - 1)];
      for (const match of source.isPython || defined.includes(typed) ? [] : nearest(typed, defined))
        yield { ...replace(span, match.name, match.cost), slip: "a misspelt key" };
    }
  },
};

export const nothingGuard: Remedy = {
  slip: "a missing check for a value that is not there",
  errors: ERRORS,
  *edits({ source, nodes, phrases, crash }) {
    const seen = (node: Node): string | undefined => crash.variables.find(({ name }) => name === node.text)?.value;
    const mayBeNothing = (node: Node): boolean =>
      /^(None|null|undefined)$/.test(seen(node) ?? (isField(node, "object", "value") ? "None" : ""));
    for (const node of nodes.filter(
      (node) => is(node, "name", "member", "subscript") && isValue(node) && mayBeNothing(node),
    )) {
      const situation = `\`${node.text}\` is ${source.isPython ? "None" : "null or undefined"}`;
      if (is(enclosing(node, "loop", "function"), "loop")) yield* skipItem(source, node, situation);
      yield* returnEarly(source, node, phrases.isNothing(node.text), situation, 4.2);
      const isRead = (memberOf(node.parent) ?? subscriptOf(node.parent))?.object.id === node.id;
      if (!source.isPython && isRead) {
        const edit = insert(node.endIndex, is(node.parent, "member") ? "?" : "?.", 4.15);
        yield { ...edit, assumes: `It assumes that \`${node.parent?.text}\` may be undefined when ${situation}.` };
      }
    }
  },
};

function* skipItem(source: Source, node: Node, situation: string): Iterable<Edit> {
  const condition = source.phrases?.isNothing(node.text) ?? "";
  for (const edit of addBefore(source, statementOf(node), guard(source, condition, "continue"), 4.1)) {
    yield { ...edit, assumes: `It assumes that an item should be skipped when ${situation}.` };
  }
}

/** A function that computes its result and does not return it. */
export function* missingReturn(source: Source, definition: Node, cost: number): Iterable<Edit> {
  const scope = source.scopeOf(definition);
  const last = scope.body.at(-1);
  if (!last || scope.unit.id !== definition.id || last.type === "return_statement") return;
  const slip = "a missing `return`";
  const isBareValue =
    last.type === "expression_statement" &&
    !is(last.firstNamedChild, "assignment") &&
    !/^(print|log)$/.test(calledName(last.firstNamedChild));
  if (isBareValue) yield { ...insert(last.startIndex, "return ", cost), slip };
  yield* returnedInsteadOfPrinted(source, last, cost + 0.1);
  const assigned = scope.nodes.flatMap((node) => (is(node, "assignment") ? (binaryOf(node)?.left.text ?? []) : []));
  for (const [rank, name] of unique(assigned.reverse()).slice(0, 5).entries()) {
    for (const edit of addAfter(source, last, [terminated(source, `return ${name}`)], cost + 0.2 + 0.8 * rank))
      yield { ...edit, slip };
  }
}

export function* returnedInsteadOfPrinted(source: Source, statement: Node, cost: number): Iterable<Edit> {
  const call = statement.type === "expression_statement" ? callOf(statement.firstNamedChild) : null;
  if (call?.args.length !== 1 || !/^(print|console\.log)$/.test(call.callee.text)) return;
  const edit = replace(statement, terminated(source, `return ${call.args[0]?.text}`), cost);
  yield { ...edit, slip: "a result that is printed and not returned" };
}

/** `items = items.sort()` leaves nothing in `items`. */
export function* resultOfInPlace(source: Source, node: Node, cost: number): Iterable<Edit> {
  const call = callOf(node);
  if (!source.isPython || !call?.receiver || !IN_PLACE.test(call.name.text) || !isValue(node)) return;
  const slip = "the use of what an in-place method returns";
  const target = isField(node, "right") ? field(node.parent, "left") : null;
  const args = [call.receiver, ...call.args].map((arg) => arg.text).join(", ");
  if (target?.text === call.receiver.text)
    yield { ...replace(between(target.startIndex, node.startIndex), "", cost), slip };
  else if (call.name.text === "sort") yield { ...replace(node, `sorted(${args})`, cost), slip };
  else if (call.name.text === "reverse") yield { ...replace(node, `${args}[::-1]`, cost), slip };
}
