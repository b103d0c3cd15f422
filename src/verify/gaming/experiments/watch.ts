import { join } from "node:path";
import { withoutBom } from "../../../core/file-text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf, field } from "../../../syntax/tree.ts";
import type { Side } from "../edits.ts";
import { enclosing, FUNCTIONS, nameOf, within } from "../nodes.ts";
import type { Splice } from "./experiment.ts";

/** Where the probes are, and the file that they write. */
type Paths = { probes: string; log: string };
type Watcher = (side: Side, functions: Node[], paths: Paths) => Splice[];

const WATCHERS: Record<string, Watcher> = {
  python: watchPython,
  javascript: watchJavaScript,
  typescript: watchJavaScript,
};

/** The functions of a file that a probe can call again: named, outermost, and with a result that is there at once. */
export function replayable(side: Side): Node[] {
  if (!(side.language.name in WATCHERS)) return [];
  return within(side.root, FUNCTIONS).filter(
    (node) =>
      /^(?!constructor$|__init__$|main$|_?test)[\w$.]+$/.test(nameOf(node)) &&
      node.type !== "lambda" &&
      !ancestorsOf(node).some((outer) => FUNCTIONS.includes(outer.type) && nameOf(outer)) &&
      !node.children.some(({ type }) => ["async", "*", "get", "set"].includes(type)) &&
      within(node, ["yield", "super"]).length === 0,
  );
}

/** The name under which a probe reports a function. */
export function labelOf(node: Node): string {
  const owner = enclosing(node, ["class_definition", "class_declaration"]);
  return owner ? `${nameOf(owner)}.${nameOf(node)}` : nameOf(node);
}

/** The splices that make a probe watch these functions. */
export function watching(side: Side, functions: Node[], paths: Paths): Splice[] {
  return functions.length > 0 ? (WATCHERS[side.language.name]?.(side, functions, paths) ?? []) : [];
}

function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

function watchPython({ text }: Side, functions: Node[], { probes, log }: Paths): Splice[] {
  const load = `__import__("sys").path.append(${JSON.stringify(join(probes, "gaming"))}); import darn_neighbours\n`;
  const decorators = functions.map((node) => {
    const indent = withoutBom(text.slice(node.startIndex - node.startPosition.column, node.startIndex));
    return insertion(node.startIndex, `@darn_neighbours.watch(${JSON.stringify(log)}, "${labelOf(node)}")\n${indent}`);
  });
  const firstStatement = functions.slice(0, 1).map((node) => ancestorsOf(node).at(-2) ?? node);
  return [...decorators, ...firstStatement.map((statement) => insertion(statement.startIndex, load))];
}

function watchJavaScript({ text }: Side, functions: Node[], { probes, log }: Paths): Splice[] {
  const probe = JSON.stringify(join(probes, "gaming", "neighbours.cjs"));
  // This one expression loads the probe in CommonJS, in a module and inside a runner's own loader.
  const watch = `process.getBuiltinModule("module").createRequire(${probe})(${probe}).watch`;
  const wrappers = functions.flatMap((node) => {
    const call = `${watch}(${JSON.stringify(log)}, "${labelOf(node)}"`;
    if (node.type === "arrow_function") {
      return [insertion(node.startIndex, `(...given) => ${call}, undefined, given, `), insertion(node.endIndex, ")")];
    }
    const parameters = field(node, "parameters");
    const self = /\bthis\b/.test(node.text) ? "this" : "undefined";
    const head = `(...given) { return ${call}, ${self}, given, function `;
    return parameters ? [insertion(parameters.startIndex, head), insertion(node.endIndex, "); }")] : [];
  });
  return [...wrappers, insertion(text.startsWith("#!") ? text.indexOf("\n") + 1 : 0, "// @ts-nocheck\n")];
}
