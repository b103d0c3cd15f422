import { basename, dirname, extname } from "node:path";
import { mentions } from "../../../core/text.ts";

/** Such a file is imported under its folder's name. */
const STANDS_FOR_FOLDER = /^(?:index|__init__|mod)$/;

/**
 * The `sources` that bear on a failure: the `known` ones, those that `words` name, and all that these lead to. A file
 * leads to another by naming it, which covers imports in any language, and scripts that start one another.
 */
export function relatedFiles(
  sources: readonly string[],
  known: readonly string[],
  words: string,
  textOf: (file: string) => string,
): string[] {
  const related = new Set(sources.filter((file) => known.includes(file) || mentions(words, basename(file))));
  for (const file of related) {
    const text = textOf(file);
    for (const other of sources) if (isImplied(file, other) || mentions(text, nameOf(other))) related.add(other);
  }
  return sources.filter((file) => related.has(file));
}

function nameOf(file: string): string {
  const stem = basename(file, extname(file));
  const isFolder = (STANDS_FOR_FOLDER.test(stem) || file.endsWith(".go")) && dirname(file) !== ".";
  return isFolder ? basename(dirname(file)) : stem;
}

/** What takes part without being named: the rest of a Go package, a crate's root, a package's entry, pytest's set-up. */
function isImplied(file: string, other: string): boolean {
  if (extname(file) !== extname(other)) return false;
  if (file.endsWith(".go")) return dirname(file) === dirname(other) && !other.endsWith("_test.go");
  const isAbove = dirname(other) === "." || file.startsWith(`${dirname(other)}/`);
  return basename(other) === "lib.rs" || (isAbove && /^(?:conftest\.py|index\.\w+)$/.test(basename(other)));
}
