import { basename } from "node:path";
import { isProse } from "../../core/prose.ts";
import { escapeRegExp } from "../../core/text.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import type { Seed } from "./records.ts";

const MAX_PAGES = 20;
const MAX_PAGE_LENGTH = 100_000;
const MAX_ARGUMENTS_LENGTH = 500;
const MAX_EXAMPLES = 150;
export const QUOTED = /"(?:[^"\\\n]|\\.){0,300}"|'(?:[^'\\\n]|\\.){0,300}'/g;
/** A report is data, so only literals are taken from it: no call, function, template or statement. */
const RUNS_CODE = /[\w\])]\s*\(|=>|[`;]|\.\s*[a-z_$]/i;

/** The project's pages of documentation, the outermost first. A list of changes shows what no longer holds. */
export function documentationOf(snapshot: Snapshot): string[] {
  return [...snapshot.files]
    .filter((path) => isProse(path) && !/^(change|history|news|licen)/i.test(basename(path)))
    .sort((one, other) => one.split("/").length - other.split("/").length)
    .slice(0, MAX_PAGES)
    .map((path) => snapshot.text(path)?.slice(0, MAX_PAGE_LENGTH) ?? "");
}

/** The calls with literal arguments that a text shows. Each takes the way to its function from one of `models`. */
export function examplesIn(whole: string, models: readonly Seed[], origin: Seed["origin"]): Seed[] {
  const text = whole.slice(0, MAX_PAGE_LENGTH).replace(/^[ \t]*(>>>|\.\.\.) /gm, "");
  const byName = new Map(models.toReversed().map((model) => [model.steps.at(-1)?.label.split(".").at(-1), model]));
  const examples: Seed[] = [];
  for (const { 0: opening, 1: name = "", index } of text.matchAll(/(?<![\w$])([\w$]+)\(/g)) {
    const model = byName.get(name) ?? (text[index - 1] !== "." && isImported(name, text) ? models[0] : undefined);
    const last = model?.steps.at(-1);
    const args = last && literalArguments(text, index + opening.length - 1);
    if (model && last && args) examples.push({ ...model, steps: model.steps.with(-1, { ...last, args }), origin });
    if (examples.length >= MAX_EXAMPLES) break;
  }
  return examples;
}

/** A package that exports one function leaves its name to the reader: `const toBytes = require("…")`. */
function isImported(name: string, text: string): boolean {
  return RegExp(`\\b${escapeRegExp(name)} (= require\\(|from ["'])`).test(text);
}

function literalArguments(text: string, opening: number): string | null {
  const written = bracketed(text, opening)?.slice(1, -1) ?? "";
  const args = written.replace(RegExp(`${QUOTED.source}|(?<=^|,\\s*)[a-z_]\\w*(?=\\s*(,|$))`, "gi"), (word) =>
    /^["']/.test(word) ? word : (valueGivenTo(word, text.slice(0, opening)) ?? word),
  );
  return RUNS_CODE.test(args.replace(QUOTED, "0")) ? null : args.trim();
}

/** The last literal that the text assigns to a variable. */
function valueGivenTo(name: string, text: string): string | null {
  const last = [...text.matchAll(RegExp(`\\b${name} = ((?=[[{])|${QUOTED.source}|-?[\\d.]+)`, "g"))].at(-1);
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
