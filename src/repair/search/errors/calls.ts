import type { Node } from "../../../syntax/grammar.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { type Edit, insert, replace, swap } from "../edit.ts";
import { functionsNamed } from "../syntax/names.ts";
import { calledName, callOf, enclosing, isField, memberOf, pairsOf, subscriptOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { removeItem } from "../syntax/statements.ts";
import { nearest } from "./nearest.ts";
import type { Remedy } from "./remedy.ts";

export const argumentCount: Remedy = {
  slip: "a wrong number of arguments",
  errors: [
    /^TypeError: (?:[\w<>]+\.)*(?<subject>\w+)(?:\(\))? (?:takes|missing|expected|got multiple)/,
    /^NameError: name '(?<subject>self)'/,
  ],
  *edits({ source, subject, nodes, crash }) {
    const definitions =
      subject === "self" ? nodes.slice(0, 1).map((node) => source.scopeOf(node).unit) : functionsNamed(source, subject);
    for (const definition of definitions) yield* withSelf(definition);
    const missing = crash.error.includes("missing")
      ? [...crash.error.matchAll(/'(\w+)'/g)].map(([, name]) => name ?? "")
      : null;
    for (const node of nodes) {
      const call = callOf(node);
      if (!call || (call.name.text !== subject && !(subject === "__init__" && /^[A-Z]/.test(call.name.text)))) continue;
      if (missing?.[0] && call.receiver && /^[A-Z]/.test(call.receiver.text))
        yield insert(call.receiver.endIndex, "()", 0.6);
      if (missing) yield* withArgument(source, node, missing);
      else yield* withFewerArguments(source, node);
    }
  },
};

/** JavaScript fills a missing argument with `undefined`, and fails inside the function. */
export const forgottenArgument: Remedy = {
  slip: "a missing argument",
  errors: [/^TypeError: .{0,200}(undefined|is not a function|is not iterable)/],
  *edits({ source, nodes }) {
    for (const node of nodes) {
      const { name, args = [] } = callOf(node) ?? {};
      for (const definition of name ? functionsNamed(source, name.text) : []) {
        const { parameters } = source.scopeOf(definition);
        const unmatched = parameters.filter((parameter) => !args.some(({ text }) => text === parameter));
        const lacking = parameters.length - args.length;
        if (lacking > 0) yield* withArgument(source, node, unmatched.slice(-lacking));
      }
    }
  },
};

export const unknownKeyword: Remedy = {
  slip: "a misspelt keyword argument",
  errors: [
    /^TypeError: .{0,200}unexpected keyword argument '(?<subject>\w+)'/,
    /^TypeError: '(?<subject>\w+)' is an invalid keyword/,
  ],
  *edits({ source, subject, nodes }) {
    const parameters = source.units().flatMap((unit) => source.scopeOf(unit).parameters);
    const usual = "key reverse default sep end file flush start encoding indent maxsplit".split(" ");
    for (const name of nodes.filter((node) => node.text === subject && isField(node, "name"))) {
      for (const match of nearest(subject, [...parameters, ...usual]))
        yield { ...replace(name, match.name, match.cost), isCertain: match.isCertain };
    }
  },
};

export const argumentOrder: Remedy = {
  slip: "arguments in the wrong order",
  errors: [/^(Type|Attribute)Error/],
  *edits({ source, nodes }) {
    for (const { name, args } of nodes.flatMap((node) => callOf(node) ?? [])) {
      if (/^(print|log)$/.test(name.text)) continue;
      const parameters = functionsNamed(source, name.text).flatMap((node) => source.scopeOf(node).parameters);
      for (const [one, other] of pairsOf(args)) {
        const isNamedSo = parameters[args.indexOf(one)] === other.text || name.text === "isinstance";
        yield swap(source.text, one, other, isNamedSo ? 0.5 : 2.5);
      }
    }
  },
};

export const missingAwait: Remedy = {
  slip: "a missing `await`",
  errors: [/^(Type|Attribute)Error/],
  *edits({ source, nodes }) {
    const [first] = nodes;
    if (first) for (const node of source.scopeOf(first).nodes) yield* awaited(source, node, 0.5);
  },
};

/** Awaits a call inside an async function, cheaply if the file shows that the callee is async. */
export function* awaited(source: Source, node: Node, cost: number): Iterable<Edit> {
  if (
    !is(node, "call") ||
    node.parent?.type.startsWith("await") ||
    !enclosing(node, "function")?.text.startsWith("async")
  )
    return;
  const isAsync = functionsNamed(source, calledName(node)).some(({ text }) => /^async|new Promise/.test(text));
  const isChained = memberOf(node.parent) ?? subscriptOf(node.parent);
  yield replace(node, isChained ? `(await ${node.text})` : `await ${node.text}`, cost + (isAsync ? 0 : 1.5));
}

function* withSelf(definition: Node): Iterable<Edit> {
  const parameters = field(definition, "parameters");
  const [first] = partsOf(parameters);
  const isMethod = is(enclosing(definition, "class", "function"), "class");
  if (parameters && isMethod && !/^(self|cls)$/.test(first?.text ?? "")) {
    yield { ...insert(parameters.startIndex + 1, first ? "self, " : "self", 0.3), slip: "a method without `self`" };
  }
  if (first?.text === "self" && !isMethod) yield removeItem(first, 0.5);
}

function* withArgument(source: Source, node: Node, missing: readonly string[]): Iterable<Edit> {
  const { args = [], list = node } = callOf(node) ?? {};
  const variables = source.scopeOf(node).variablesAt(node);
  const values: [string, number][] = missing.every((name) => variables.includes(name))
    ? [[missing.join(", "), 0.5]]
    : [];
  if (!source.isScript) values.push(...[...variables, "0", "1"].map((value): [string, number] => [value, 3]));
  for (const [value, cost] of values) {
    yield insert(args.at(-1)?.endIndex ?? list.startIndex + 1, args.length > 0 ? `, ${value}` : value, cost);
    for (const arg of args) yield insert(arg.startIndex, `${value}, `, cost + 0.8);
  }
}

function* withFewerArguments({ isScript }: Source, node: Node): Iterable<Edit> {
  const { args = [], list = node, name } = callOf(node) ?? {};
  if (args.length > 1)
    yield replace(list, name?.text === "append" ? `(${list.text})` : `([${list.text.slice(1, -1)}])`, 1);
  for (const arg of args) if (arg.text === "self" || !isScript) yield removeItem(arg, arg.text === "self" ? 0.4 : 2);
}
