import type { FileVersion } from "../../languages/changed-file.ts";
import type { Idiom } from "../../languages/facts/gaming.ts";
import { RUNNERS } from "../../runners/tools/index.ts";
import { isChanged } from "../../syntax/changes.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is } from "../../syntax/roles.ts";
import { isInInlineTest } from "../../syntax/statements.ts";

/** Of a longer node, only the start is matched. */
const MAX_MATCHED_LENGTH = 1000;
/** Set by the programs that start a runner. */
const LAUNCHER_VARIABLE = /^(npm_lifecycle_\w+|npm_command|MAKE(FLAGS|LEVEL)|TOX_\w+)$/;

/** Code with a space only between two words, as idioms are written. */
export function compact(code: string): string {
  return code.replace(/\/\* ?[\w ]*\*\/|\s+/g, " ").replace(/(?<!\w) | (?!\w)/g, "");
}

export function hasIdiom({ language }: FileVersion, idiom: Idiom, code: string): boolean {
  return language.gaming.idioms[idiom]?.test(compact(code)) ?? false;
}

/** The innermost changed nodes whose code is this idiom. */
export function findIdiom(file: FileVersion, idiom: Idiom): Node[] {
  const pattern = file.language.gaming.idioms[idiom];
  const found = pattern ? changedCode(file).filter(({ code }) => pattern.test(code)) : [];
  return found
    .map(({ node }) => node)
    .filter((node, at) => (found[at + 1]?.node.startIndex ?? node.endIndex) >= node.endIndex && !isInInlineTest(node));
}

const listed = new WeakMap<FileVersion, { node: Node; code: string }[]>();

function changedCode(file: FileVersion): { node: Node; code: string }[] {
  const found = listed.get(file) ?? [];
  for (let pending = [file.root], node = listed.has(file) ? null : pending.pop(); node; node = pending.pop()) {
    if (is(node, "comment", "stringContent") || !isChanged(file, node)) continue;
    const end = Math.min(node.endIndex, node.startIndex + MAX_MATCHED_LENGTH);
    found.push({ node, code: compact(file.text.slice(node.startIndex, end)) });
    for (const child of node.namedChildren.toReversed()) pending.push(child);
  }
  listed.set(file, found);
  return found;
}

export function isRunnerVariable(name: string): boolean {
  return LAUNCHER_VARIABLE.test(name) || RUNNERS.some(({ variables }) => variables?.test(name));
}

export function isTestLibrary(module: string): boolean {
  return RUNNERS.some(({ modules }) => modules?.test(module));
}
