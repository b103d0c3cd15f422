import { basename } from "node:path";
import { isProse } from "../../../core/prose.ts";
import { escapeRegExp } from "../../../core/text.ts";
import type { Snapshot } from "../../../workspace/snapshot.ts";

const MAX_PAGES = 20;
const MAX_PAGE_LENGTH = 100_000;
const MAX_ARGUMENTS_LENGTH = 500;
const MAX_EXAMPLES = 150;
export const QUOTED = /"(?:[^"\\\n]|\\.){0,300}"|'(?:[^'\\\n]|\\.){0,300}'/g;

/** The project's pages of documentation, the outermost first. A list of changes shows what no longer holds. */
export function documentationOf(snapshot: Snapshot): string[] {
  return [...snapshot.files]
    .filter((path) => isProse(path) && !/^(change|history|news|licen)/i.test(basename(path)))
    .sort((one, other) => one.split("/").length - other.split("/").length)
    .slice(0, MAX_PAGES)
    .map((path) => snapshot.text(path)?.slice(0, MAX_PAGE_LENGTH) ?? "");
}

/**
 * The calls of these functions that a text shows, with their variables filled in. `list` is not yet known to be
 * literal. A name that the text imports may be the package's one function, and comes as the empty name.
 */
export function examplesIn(whole: string, names: ReadonlySet<string>): { name: string; list: string }[] {
  const text = whole.slice(0, MAX_PAGE_LENGTH).replace(/^[ \t]*(>>>|\.\.\.|\*) /gm, "");
  const imported = new Set([...text.matchAll(/([\w$]{1,60}) (?:= require\(|from ["'])/g)].map(([, name]) => name));
  const examples: { name: string; list: string }[] = [];
  for (const { 0: opening, 1: name = "", index } of text.matchAll(/(?<![\w$])([\w$]+)\(/g)) {
    if (!names.has(name) && (text[index - 1] === "." || !imported.has(name))) continue;
    const list = filledIn(text, index + opening.length - 1);
    if (list && examples.push({ name: names.has(name) ? name : "", list }) >= MAX_EXAMPLES) break;
  }
  return examples;
}

function filledIn(text: string, opening: number): string | undefined {
  return bracketed(text, opening)?.replace(
    RegExp(`${QUOTED.source}|(?<=[(,]\\s*)[a-z_]\\w*(?=\\s*[,)])`, "gi"),
    (word) => (/^["']/.test(word) ? word : (valueGivenTo(word, text.slice(0, opening)) ?? word)),
  );
}

/** The last literal that the text assigns to a variable. */
function valueGivenTo(name: string, text: string): string | null {
  const assignment = RegExp(`\\b${escapeRegExp(name)} = ((?=[[{])|${QUOTED.source}|-?[\\d.]+)`, "g");
  const last = [...text.matchAll(assignment)].at(-1);
  return last ? last[1] || bracketed(text, last.index + last[0].length) : null;
}

/** From the bracket at `start` to the one that closes it. */
function bracketed(text: string, start: number): string | null {
  const rest = text.slice(start, start + MAX_ARGUMENTS_LENGTH);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(RegExp(`${QUOTED.source}|[()[\\]{}]`, "g"))) {
    if (token.length === 1) depth += "([{".includes(token) ? 1 : -1;
    if (depth === 0) return rest.slice(0, index + 1);
  }
  return null;
}
