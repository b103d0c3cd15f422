import { basename } from "node:path";
import type { Command } from "../../core/command.ts";
import type { Place } from "../place.ts";
import type { Expansion } from "./expansion.ts";

/** With one of these, only make knows what a recipe does. */
const DIRECTIVE = /^(-?include|export|ifn?eq|ifn?def|define|\.ONESHELL|\.EXPORT_ALL_VARIABLES)\b/m;

export type Rule = { prerequisites: string; recipe: string[] };

export function ruleFor(target: string, place: Place): Rule | null {
  const lines = makefileOf(place).split("\n");
  const at = lines.findIndex((line) => /^([^\s:=#][^:=#]*):(?![:=])/.exec(line)?.[1]?.split(/\s+/).includes(target));
  if (at === -1) return null;
  const following = lines.slice(at + 1);
  const end = following.findIndex((line) => /^[^\t#]/.test(line));
  const recipe = following.slice(0, end === -1 ? undefined : end).filter((line) => /^\t\s*[^\s#]/.test(line));
  const prerequisites = /:([^#]*)/.exec(lines[at] ?? "")?.[1]?.trim() ?? "";
  return { prerequisites, recipe: recipe.map((line) => line.replace(/^[\s@+]+/, "")) };
}

/** What `make TARGET` would run, where the Makefile is simple enough to tell. */
export function expandMake([program = "", ...args]: Command, place: Place): Expansion | null {
  const [target = "", ...rest] = args.filter((arg) => !/^(-s|--silent|--quiet)$/.test(arg));
  if (basename(program) !== "make" || rest.length > 0) return null;
  const makefile = makefileOf(place);
  const rule = ruleFor(target, place);
  if (!rule || DIRECTIVE.test(makefile)) return null;
  const variables = new Map([...makefile.matchAll(/^(\w+)[ \t]*[:?]?=([^#\n]*)/gm)].map(([, name, to]) => [name, to]));
  const substitute = (text: string): string =>
    text.replace(/\$[({](\w+)[)}]/g, (use, name: string) => variables.get(name)?.trim() ?? use);
  const line = substitute(substitute(rule.recipe.join(" && ")));
  // Each line of a recipe has a shell of its own, so a `cd` in one must not reach the next.
  const changesShell = rule.recipe.slice(0, -1).some((step) => /\b(cd|export) /.test(step));
  const ignoresErrors = rule.recipe.some((step) => step.startsWith("-"));
  if (changesShell || ignoresErrors || `${line}${rule.prerequisites}`.includes("$") || /[|;=]/.test(rule.prerequisites))
    return null;
  return {
    setUp: [],
    before: rule.prerequisites
      .split(/\s+/)
      .filter(Boolean)
      .map((name) => `make ${name}`),
    line,
    after: [],
    place,
  };
}

function makefileOf(place: Place): string {
  return (place.text("GNUmakefile") || place.text("makefile") || place.text("Makefile")).replaceAll("\\\n", " ");
}
