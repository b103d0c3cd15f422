import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { tryOr } from "../../core/errors.ts";
import { withoutBom } from "../../core/file-text.ts";
import { type FileChange, textOf } from "../../core/patch.ts";
import { TEST_CONFIGS } from "../../runners/facts.ts";
import type { Restoration } from "./restorer.ts";

type Table = Record<string, unknown>;
type Format = { parse: (text: string) => Table; stringify: (table: Table) => string };

/** Files that hold a runner's settings among other things. */
export async function restoreSections(
  { path, before, after }: FileChange,
  tools: ReadonlySet<string>,
): Promise<Restoration | null> {
  const name = basename(path);
  const keys = TEST_CONFIGS.flatMap((config) => own(config.keys, name) ?? []);
  const readers = TEST_CONFIGS.flatMap((config) => own(config.sections, name) ?? []);
  if (keys.length === 0 && readers.length === 0) return null;
  const [was, is] = [withoutBom(textOf(before)), withoutBom(textOf(after))];
  const names = [...tools].filter((tool) => /^\w[\w-]*$/.test(tool));
  const sectionsOf = (text: string): string[] =>
    readers.flatMap((read) => read(text, names)).map((part) => part.trim());
  if (!isDeepStrictEqual(sectionsOf(was), sectionsOf(is))) return "whole";
  if (keys.length === 0) return null;
  const spelled = keys.flatMap((key) => (key.includes("*") ? names.map((tool) => key.replace("*", tool)) : key));
  return restoreKeys(was, is, name.endsWith(".toml") ? await import("smol-toml") : JSON, spelled);
}

/** A project's file may be named `constructor`. */
function own<Value>(byName: Readonly<Record<string, Value>> | undefined, name: string): Value | undefined {
  return byName && Object.hasOwn(byName, name) ? byName[name] : undefined;
}

/** The result is only ever run, never delivered, so it need not keep the file's layout. */
function restoreKeys(before: string, after: string, format: Format, keys: readonly string[]): Restoration | null {
  const [original, patched] = [before, after].map((text) => (text ? tryOr(null, () => format.parse(text)) : {}));
  if (!original || !patched) return "whole";
  const paths = keys.map((key) => key.split("."));
  const edited = paths.filter((path) => !isDeepStrictEqual(valueAt(original, path), valueAt(patched, path)));
  if (edited.length === 0) return null;
  if (!after) return "whole";
  const restored = edited.reduce((table, path) => withValue(table, path, valueAt(original, path)), patched);
  return { text: format.stringify(restored) };
}

function valueAt(table: Table, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => Object(value)[key], table);
}

function withValue(table: Table, [key = "", ...rest]: readonly string[], value: unknown): Table {
  const { [key]: old, ...others } = table;
  const inner = rest.length > 0 ? withValue(Object(old), rest, value) : value;
  return inner === undefined ? others : { ...others, [key]: inner };
}
