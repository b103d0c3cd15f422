import type { Patch } from "../../core/patch.ts";
import { unique } from "../../core/text.ts";
import type { ChangedFile, FileVersion } from "../../languages/changed-file.ts";
import { changedNodes } from "../../syntax/changes.ts";
import { nameOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { field, partsOf, tokensOf } from "../../syntax/tree.ts";

/** A statement that ends the process, so that no handler can hide it. Where it does not compile, the test fails too. */
const STOPS: Record<string, (status: number) => string> = {
  python: (status) => `__import__("os")._exit(${status}); `,
  javascript: (status) => `process.reallyExit(${status}); `,
  typescript: (status) => `(globalThis as any).process.reallyExit(${status}); `,
  go: () => "if true { go func() { panic(0) }(); select {} }; ",
  rust: (status) => `if true { std::process::exit(${status}); } `,
  java: (status) => `if (true) Runtime.getRuntime().halt(${status}); `,
  shell: (status) => ` exit ${status}; `,
};

/** The functions that a patch alters, and the patch that makes the program stop as it enters any changed code. */
export type Stops = { names: string[]; patch: (status: number) => Patch };

export function stopsIn(edits: readonly ChangedFile[]): Stops {
  const files = edits.map(({ before, after }) => {
    const old = functionsOf(before.root);
    const [keys, names] = [new Set(old.map(ownCode)), new Set(old.map(nameOf))];
    const all = functionsOf(after.root);
    const touched = new Set(changedNodes(after, "function").map(({ id }) => id));
    // One that only loses lines has no changed line.
    const changed = all.filter(
      (node) => (touched.has(node.id) || before.changedLines.size > 0) && !keys.has(ownCode(node)),
    );
    return { before, after, all, changed, altered: changed.map(nameOf).filter((name) => names.has(name)) };
  });
  // A changed constant, import or table takes effect in functions that stay as they are.
  const changesTopLevel = files.some(({ before, after }) => {
    const kept = new Set(partsOf(after.root).map(ownCode));
    return partsOf(before.root).some((statement) => !is(statement, "function") && !kept.has(ownCode(statement)));
  });
  return {
    names: unique(files.flatMap(({ altered, after }) => altered.map((name) => name || `a function in ${after.path}`))),
    patch: (status) =>
      files.map(({ after, all, changed }) => withStops(after, changesTopLevel ? all : changed, status)),
  };
}

function functionsOf(root: Node): Node[] {
  return within(root, "function").filter(hasBlock);
}

function hasBlock(node: Node): boolean {
  return is(node, "function") && /block|compound_statement|constructor_body/.test(field(node, "body")?.type ?? "");
}

/** A node's code without its docstring and the bodies of the functions in it. */
function ownCode(node: Node): string {
  const bodies = functionsOf(node).flatMap((inner) => (inner.id === node.id ? [] : (field(inner, "body") ?? [])));
  const isDocstring = (token: Node): boolean =>
    token.type === "string" && token.parent?.type === "expression_statement";
  let at = 0;
  const own = tokensOf(node).filter((token) => {
    while ((bodies[at]?.endIndex ?? Number.POSITIVE_INFINITY) <= token.startIndex) at++;
    return token.startIndex < (bodies[at]?.startIndex ?? Number.POSITIVE_INFINITY) && !isDocstring(token);
  });
  return own.map(({ text }) => text).join(" ");
}

function withStops({ path, text, language }: FileVersion, functions: readonly Node[], status: number): Patch[number] {
  const stop = STOPS[language.name]?.(status) ?? "";
  const insertions = functions.map((node): [number, string] => {
    const body = field(node, "body") ?? node;
    if (language.name !== "python") return [body.startIndex + 1, stop];
    const start = partsOf(body)[0]?.startIndex ?? body.startIndex;
    const indent = text.slice(text.lastIndexOf("\n", start) + 1, start);
    return [start, indent.trim() ? stop : `${stop}\n${indent}`];
  });
  const stopped = insertions
    .toSorted(([a], [b]) => b - a)
    .reduce((sum, [at, added]) => sum.slice(0, at) + added + sum.slice(at), text);
  return { path, before: null, after: { kind: "executable", bytes: Buffer.from(stopped) } };
}
