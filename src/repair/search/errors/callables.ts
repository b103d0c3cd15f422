import type { Node } from "../../../syntax/grammar.ts";
import { between, insert, replace, together } from "../edit.ts";
import { functionsNamed } from "../syntax/names.ts";
import { calledName, callOf, isField, subscriptOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Scope } from "../syntax/scope.ts";
import { PYTHON_BUILTINS } from "./misspelt-name.ts";
import { culprits, type Remedy } from "./remedy.ts";

export const notCallable: Remedy = {
  slip: "a call of what is not a function",
  errors: [/^TypeError: .{0,200}(not callable|is not a function)/],
  *edits(scene) {
    for (const { callee, receiver, name, list, args } of culprits(scene, (node) => is(node, "call")).flatMap(
      (node) => callOf(node) ?? [],
    )) {
      // JavaScript says the same of a member that does not exist, and reading that one would give `undefined`.
      const { names } = scene.crash;
      if (receiver && names.length > 0 && !names.includes(name.text)) continue;
      // An outer frame's call of a real function did not raise this.
      if (functionsNamed(scene.source, name.text).length > 0 && !receiver) continue;
      if (args.length === 0) yield replace(list, "", 1.3);
      if (args.length === 1) yield replace(list, `[${args[0]?.text}]`, 0.8);
      if (is(callee, "number", "group")) yield { ...insert(callee.endIndex, " * ", 0.6), slip: "a missing operator" };
    }
  },
};

export const shadowedBuiltin: Remedy = {
  slip: "a variable that hides a built-in function",
  errors: [/^TypeError: '\w+' object is not callable/],
  *edits(scene) {
    const { source } = scene;
    for (const call of culprits(scene, (node) => is(node, "call"))) {
      const name = calledName(call);
      if (!PYTHON_BUILTINS.includes(name) || source.text.includes(`${name}_`)) continue;
      const owner = ownerOf(name, source.scopeOf(call));
      const renamed = source
        .all("identifier")
        .filter((node) => node.text === name && isVariable(node) && ownerOf(name, source.scopeOf(node)) === owner)
        .map((node) => insert(node.endIndex, "_", 0));
      if (renamed.length > 0) yield together(source.text, renamed, 0.5);
    }
  },
};

function isVariable(name: Node): boolean {
  const isKeyword = name.parent?.type === "keyword_argument" && isField(name, "name");
  return !isKeyword && !isField(name, "function", "attribute") && name.parent?.type !== "type";
}

/** The scope whose variable `name` means in `scope`. */
function ownerOf(name: string, scope: Scope): Scope {
  const isBorrowed = scope.nodes.some(
    (node) => node.text === name && /^(global|nonlocal)_statement$/.test(node.parent?.type ?? ""),
  );
  return scope.outer && (isBorrowed || !scope.binds(name)) ? ownerOf(name, scope.outer) : scope;
}

export const notCalled: Remedy = {
  slip: "a function that is never called",
  errors: [/^(Type|Attribute)Error: .{0,200}('function'|method'|is not iterable|is not a function)/],
  *edits({ source, nodes }) {
    for (const node of nodes) {
      const object = subscriptOf(node)?.object;
      if (object) {
        yield replace(
          between(object.endIndex, node.endIndex),
          `(${source.text.slice(object.endIndex + 1, node.endIndex - 1)})`,
          0.6,
        );
      }
      const value = source.originOf(node);
      if (is(value, "member", "name") && !isField(value, "function", "attribute"))
        yield insert(value.endIndex, "()", 0.8);
    }
  },
};

export const missingNew: Remedy = {
  slip: "a missing `new`",
  errors: [/^TypeError: .{0,200}(without|requires) 'new'/],
  edits: ({ source, line }) =>
    source
      .all("call_expression")
      .filter(
        (call) =>
          line !== 0 &&
          /^[A-Z]/.test(calledName(call)) &&
          !/^(String|Number|Boolean|Array|Symbol|BigInt)$/.test(calledName(call)),
      )
      .map((call) => insert(call.startIndex, "new ", 0.3)),
};
