import { basename } from "node:path";
import { MASK, type Mask } from "../../../core/secrets/index.ts";
import { escapeRegExp } from "../../../core/text.ts";
import type { Sources } from "../../../inspect/sources.ts";
import { isManifest, languageOf } from "../../../languages/index.ts";
import { isFolderSupport } from "../../../languages/module-name.ts";

const MAX_WORDS = 24;
/** So many words in a row that also stand in the source are a quotation from it. */
const QUOTATION_WORDS = 4;
/** A path, an address, an IP number, a file and line, or something long and random. */
const PRIVATE = /[/\\]|\w@[\w-]+\.[a-z]|\d+\.\d+\.\d+\.\d+|\.\w+:\d|\d\w{15}|\w{15}\d|\.(internal|local|corp|lan)\b/i;
const COMPOUND_NAME = /[a-z\d]_[a-z]|[A-Z]_[A-Z]|[a-z][A-Z]/;
const DECLARES = "(?:def|class|function|const|let|var|fn|func|type|struct|enum|trait|interface|\\))";
const CODE = /[=(){}[\];]/;
/** Every project has these. */
const isCommonFile = (name: string): boolean => name === "tsconfig.json" || isManifest(name) || isFolderSupport(name);

/** What is left of a query without paths, secrets, the project's own names and quotations from its code. */
export function publicWords(query: string, sources: Sources, mask: Mask): string {
  const words = mask(query)
    .replaceAll(MASK, " ")
    .split(/\s+/)
    .filter((word) => word && word.length <= 80 && !PRIVATE.test(word))
    .slice(0, MAX_WORDS);
  const fileNames = new Set(sources.paths().map((path) => basename(path)));
  const isOwnFile = (name: string): boolean => name.includes(".") && fileNames.has(name) && !isCommonFile(name);

  const marks = words.map((word, index) => {
    const run = words.slice(index, index + QUOTATION_WORDS);
    const code = run.slice(0, 2).join(" ");
    return [
      { pattern: declarationOf(word), length: 1 },
      { pattern: run.length === QUOTATION_WORDS ? quotationOf(run) : null, length: run.length },
      { pattern: run.length > 1 && CODE.test(code) ? quotationOf(run.slice(0, 2)) : null, length: 2 },
    ];
  });
  const own = new Set<number>();
  for (const path of sources.paths().filter((it) => languageOf(it))) {
    const text = sources.text(path) ?? "";
    for (const [index, tests] of marks.entries()) {
      const length = Math.max(...tests.map((it) => (it.pattern?.test(text) ? it.length : 0)));
      for (let offset = 0; offset < length; offset++) own.add(index + offset);
    }
  }
  // Without punctuation, what is left is neither code nor an operator of the search engine.
  return words
    .filter((_, index) => !own.has(index))
    .flatMap((word) => word.match(/[\p{L}\p{N}_](?:[\p{L}\p{N}_.+#-]*[\p{L}\p{N}_+#])?/gu) ?? [])
    .filter((word) => !isOwnFile(word))
    .join(" ");
}

/** Plain words, such as `list` or `total`, tell nothing even where the project declares them. */
function declarationOf(word: string): RegExp | null {
  const names = (word.match(/[A-Za-z]\w+/g) ?? []).filter((name) => COMPOUND_NAME.test(name)).join("|");
  if (!names) return null;
  return new RegExp(
    `${DECLARES} _?(?:${names})\\b|^[ \\t]{0,40}(?:self\\.|this\\.)?_?(?:${names})(?: :?= |\\(.{0,200}\\{$)`,
    "m",
  );
}

function quotationOf(words: readonly string[]): RegExp {
  return new RegExp(words.map(escapeRegExp).join("\\s{1,80}"));
}
