import { callOf } from "../../../syntax/calls.ts";
import { literalValue } from "../../../syntax/constants.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import { partsOf } from "../../../syntax/tree.ts";

/** A piece of a call, in either language. It never changes, and `source` is its code. */
export type Term = TextTerm | NumberTerm | ListTerm | EntryTerm | CodeTerm | { kind: "flag" | "null"; source: string };

/** `prefix` is the `b` of bytes. */
export type TextTerm = { kind: "text"; source: string; value: string; prefix: string };
export type NumberTerm = { kind: "number"; source: string; value: number };
/** `callee` names the function of an argument list, and is empty for the others. */
export type ListTerm = {
  kind: "list" | "mapping" | "arguments";
  source: string;
  brackets: string;
  items: Term[];
  callee: string;
};
/** A mapping's entry or a keyword argument. `lead` is all that stands before the value. */
export type EntryTerm = { kind: "entry"; source: string; key: string; lead: string; value: Term };
/** Anything else. A function has no terms among its `parts`. */
export type CodeTerm = { kind: "code"; source: string; parts: (string | Term)[] };

/** A term inside another. Like values of all calls have one `place`. `put` gives the whole with another in its stead. */
export type Slot = { term: Term; place: string; put(term: Term): Term };

const MAX_DEPTH = 30;

export function textTerm(value: string, prefix = ""): TextTerm {
  return { kind: "text", source: prefix + JSON.stringify(value), value, prefix };
}

/** `isFloat` where the language tells `2.0` from `2`. */
export function numberTerm(value: number, isFloat = false): NumberTerm {
  const whole = Number.isInteger(value) && (isFloat ? `${BigInt(value)}.0` : String(BigInt(value)));
  return { kind: "number", source: whole || String(Number(value.toPrecision(12))), value };
}

export function listTerm(like: Pick<ListTerm, "kind" | "brackets" | "callee">, items: Term[]): ListTerm {
  const { kind, brackets, callee } = like;
  const isLoneTuple = kind === "list" && brackets === "()" && items.length === 1;
  const inner = items.map(({ source }) => source).join(", ") + (isLoneTuple ? "," : "");
  return { kind, brackets, callee, items, source: `${brackets[0]}${inner}${brackets[1]}` };
}

export function entryTerm({ key, lead }: Pick<EntryTerm, "key" | "lead">, value: Term): EntryTerm {
  return { kind: "entry", key, lead, value, source: lead + value.source };
}

export function codeTerm(...parts: (string | Term)[]): CodeTerm {
  return { kind: "code", parts, source: parts.map((part) => (typeof part === "string" ? part : part.source)).join("") };
}

export function termOf(node: Node, depth = 0): Term {
  const [source, parts] = [node.text, partsOf(node)];
  const inner = (part: Node): Term => termOf(part, depth + 1);
  if (depth > MAX_DEPTH || is(node, "function", "class", "comprehension")) return codeTerm(source);
  const scalar = scalarOf(node, source);
  if (scalar) return scalar;
  const [key, value] = parts;
  if (is(node, "pair", "keywordArgument") && key && value && is(key, "name", "propertyName", "string", "number")) {
    const lead = source.slice(0, value.startIndex - node.startIndex);
    return entryTerm({ key: is(key, "string") ? String(literalValue(key)) : key.text, lead }, inner(value));
  }
  const kind = (["list", "mapping", "arguments"] as const).find((role) => is(node, role));
  if (kind && /^[([{]/.test(source)) {
    const callee = kind === "arguments" ? calleeOf(node) : "";
    return listTerm({ kind, brackets: `${source[0]}${source.at(-1)}`, callee }, parts.map(inner));
  }
  let at = node.startIndex;
  const pieces = parts.flatMap((part) => {
    const between = source.slice(at - node.startIndex, part.startIndex - node.startIndex);
    at = part.endIndex;
    return [between, inner(part)];
  });
  return codeTerm(...pieces, source.slice(at - node.startIndex));
}

function scalarOf(node: Node, source: string): Term | null {
  if (is(node, "boolean", "null")) return { kind: is(node, "null") ? "null" : "flag", source };
  if (is(node, "number", "unary") && /^-?\.?\d[\d._]*(e[-+]?\d+)?$/i.test(source))
    return { kind: "number", source, value: Number(source.replaceAll("_", "")) };
  if (!is(node, "string")) return null;
  if (within(node, "interpolation").length > 0) return codeTerm(source);
  const prefix = /^\w*/.exec(source)?.[0].toLowerCase() ?? "";
  const value = prefix.includes("r") ? source.slice(prefix.length + 1, -1) : String(literalValue(node));
  return { kind: "text", source, value, prefix: prefix.includes("b") ? "b" : "" };
}

/** What `compile("a")` gives has no name, so its calls go by that of `compile`. */
function calleeOf(list: Node): string {
  const call = callOf(list.parent);
  const maker = callOf(call?.callee)?.list;
  return maker ? `${calleeOf(maker)}()` : (call?.name.text.replace(/^\(|\)$/g, "") ?? "");
}

/** Whether it only holds values, so that running it runs nothing. */
export function isLiteral(term: Term): boolean {
  if (term.kind === "entry") return isLiteral(term.value);
  return "items" in term ? term.items.every(isLiteral) : term.kind !== "code";
}

/** Keys that are not among the `fields` that the code knows are all one place, however deep. */
export function slotsIn(whole: Term, fields: ReadonlySet<string>): Slot[] {
  return slotsAt({ term: whole, place: "", put: (term) => term }, fields);
}

function slotsAt({ term, place, put }: Slot, fields: ReadonlySet<string>): Slot[] {
  const inside = (part: Term, at: string, rebuilt: (other: Term) => Term): Slot[] =>
    slotsAt({ term: part, place: at, put: (other) => put(rebuilt(other)) }, fields);
  if (term.kind === "entry") {
    const isKnown = fields.has(term.key) || term.lead.endsWith("=");
    const free = place.endsWith("/?") ? place : `${place}/?`;
    return inside(term.value, isKnown ? `${place}/${term.key}` : free, (value) => entryTerm(term, value));
  }
  const own = term.kind === "arguments" ? term.callee : place;
  const itself = own ? [{ term, place: own, put }] : [];
  if (term.kind === "code") {
    const parts = term.parts.flatMap((part, at) =>
      typeof part === "string" ? [] : inside(part, "", (other) => codeTerm(...term.parts.with(at, other))),
    );
    return [...itself, ...parts];
  }
  if (!("items" in term)) return itself;
  const placeOf = (at: number): string => `${own}/${term.kind === "arguments" ? at : "*"}`;
  const items = term.items.flatMap((item, at) =>
    inside(item, item.kind === "entry" ? own : placeOf(at), (other) => listTerm(term, term.items.with(at, other))),
  );
  return [...itself, ...items];
}
