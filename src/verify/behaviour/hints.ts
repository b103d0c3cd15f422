import { unique } from "../../core/text.ts";
import type { ChangedFile } from "../../languages/changed-file.ts";
import { memberOf, subscriptOf } from "../../syntax/calls.ts";
import { changedNodes } from "../../syntax/changes.ts";
import { LITERALS, literalValue } from "../../syntax/constants.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { QUOTED } from "./examples.ts";
import type { MutationHints } from "./records.ts";
import type { WatchedFile } from "./watched.ts";

const MAX_HINTS = 40;
const MAX_SAMPLES = 200;
const MAX_TEXT_LENGTH = 30;

/** A patch goes wrong near the values that it names, and under the options that its functions read. */
export function hintsFrom(
  edits: readonly ChangedFile[],
  watched: readonly WatchedFile[],
  pages: readonly string[],
): MutationHints {
  const versions = edits.flatMap(({ before, after }) => [after, before]);
  const values = versions.flatMap((version) => changedNodes(version, ...LITERALS)).flatMap(valuesOf);
  const names = versions
    .flatMap((version) => changedNodes(version, "function"))
    .flatMap((node) => within(node, "member"))
    .flatMap((node) => memberOf(node) ?? [])
    .filter(({ object }) => /(opt(ion)?s|config\w*|settings)$/i.test(object.text))
    .map(({ name }) => name.text);
  const samples = pages
    .flatMap((page) => page.match(RegExp(`\`[^\`\\n]+\`|(?<=[(,=] ?)(${QUOTED.source})`, "g")) ?? [])
    .map((quoted) => quoted.slice(1, -1));
  const isShort = (text: string): boolean => text.length > 0 && text.length <= MAX_TEXT_LENGTH;
  return {
    texts: unique(values.filter((value) => typeof value === "string").filter(isShort)).slice(0, MAX_HINTS),
    numbers: unique(values.filter((value): value is number => Number.isFinite(value))).slice(0, MAX_HINTS),
    names: unique(names).slice(0, MAX_HINTS),
    fields: unique(watched.flatMap(({ file }) => within(file.root, "member", "subscript")).flatMap(keyOf)),
    samples: unique(samples.filter(isShort)).slice(0, MAX_SAMPLES),
  };
}

function keyOf(access: Node): string[] {
  const index = subscriptOf(access)?.index;
  return index ? (is(index, "string") ? [String(literalValue(index))] : []) : [memberOf(access)?.name.text ?? ""];
}

/** A pattern is no input, but the characters that it looks for are parts of one. */
function valuesOf(literal: Node): (string | number)[] {
  const value = literalValue(literal);
  if (typeof value === "number") return [value];
  const marks = value.match(/[^\p{L}\d]/gu) ?? [];
  return is(literal, "regex") || /\\|\[.*\]/.test(literal.text) ? marks : [value];
}
