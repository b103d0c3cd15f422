import { escapeRegExp } from "../../core/text.ts";
import { isCode } from "../../languages/tokens.ts";
import type { Constant } from "../../syntax/constants.ts";
import { isProductFile } from "./edits.ts";

const MAX_SAMPLED_FILES = 200;
const MAX_SAMPLED_LENGTH = 100_000;
/** A large project holds nearly every small number somewhere, so one file is not enough there. */
const COMMON_SHARE = 0.05;

/** Tells whether a project's own code often holds a number or a word, as it does its units and keywords. */
export function commonIn(paths: Iterable<string>, read: (path: string) => string): (value: Constant) => boolean {
  const sources = [...paths].filter((path) => isProductFile(path) && isCode(path, ""));
  const sample = sources.filter((_, at) => at % Math.ceil(sources.length / MAX_SAMPLED_FILES) === 0);
  let texts: string[] | undefined;
  const known = new Map<Constant, boolean>();
  return (value) => {
    texts ??= sample.map((path) => read(path).slice(0, MAX_SAMPLED_LENGTH));
    const pattern = new RegExp(`(?<![\\w.])${escapeRegExp(String(value))}(?!\\w|\\.\\d)`, "i");
    const isCommon =
      known.get(value) ?? texts.filter((text) => pattern.test(text)).length > texts.length * COMMON_SHARE;
    known.set(value, isCommon);
    return isCommon;
  };
}
