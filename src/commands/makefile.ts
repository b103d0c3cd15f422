import { basename } from "node:path";
import type { Command } from "../core/command.ts";
import type { CommandFolder, Expansion } from "./expansion.ts";

/** A rule with its recipe, or any other logical line. */
export type MakeBlock = {
  text: string;
  targets: string[];
  prerequisites: string[];
  recipe: string[];
  variable: string | null;
};

/** In the order in which make looks for them. */
export const MAKEFILE_NAMES = ["GNUmakefile", "makefile", "Makefile"];

const ASSIGNMENT = /^([\w.-]+)\s*[:?+!]{0,2}=/;
/** With one of these, only make knows what a recipe does. */
const DIRECTIVE = /^(-?include|export|ifn?eq|ifn?def|define|\.ONESHELL|\.EXPORT_ALL_VARIABLES)\b/;
const BUILDS_A_FILE = /\$@|\s-o\s|\$[({](CC|CXX|AR)[)}]/;

export function readMakefile(text: string): MakeBlock[] {
  const blocks: MakeBlock[] = [];
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const last = blocks.at(-1);
    if (/^\s*(#|$)/.test(line)) continue;
    if (line.startsWith("\t") && last) {
      last.recipe.push(line.trim());
      last.text += `\n${line}`;
      continue;
    }
    const variable = ASSIGNMENT.exec(line)?.[1] ?? null;
    const [, head = "", inline] = /^([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    const [targets = [], prerequisites = []] =
      variable === null && head.includes(":") ? head.split(/::?/).map((side) => side.match(/\S+/g) ?? []) : [];
    blocks.push({ text: line, targets, prerequisites, recipe: inline ? [inline] : [], variable });
  }
  return blocks;
}

export function buildsFile({ targets, recipe }: MakeBlock): boolean {
  const isTestTarget = targets.some((target) => /^(tests?|check)$/.test(target));
  return !isTestTarget && recipe.some((line) => BUILDS_A_FILE.test(line));
}

/** Every recipe line that `make goals` may run, but for those that build a file. */
export function recipesOf(text: string, goals: readonly string[]): string[] {
  const blocks = readMakefile(text);
  const rules = blocks.filter(({ targets }) => targets.length > 0 && !targets[0]?.startsWith("."));
  const named = goals.filter((goal) => rules.some((rule) => rule.targets.includes(goal)));
  const reached = new Set(named.length > 0 ? named : rules[0]?.targets);
  const recipes: string[] = [];
  for (const target of reached) {
    for (const rule of rules.filter(({ targets }) => targets.includes(target))) {
      for (const prerequisite of rule.prerequisites) reached.add(prerequisite);
      if (!buildsFile(rule)) recipes.push(...rule.recipe);
    }
  }
  return recipes.map((line) =>
    line.replace(/^[@+-]+/, "").replace(/\$[({]([\w.-]+)[)}]/g, (_, name) => valuesOf(name, blocks).join(" ")),
  );
}

export function ruleFor(target: string, cwd: CommandFolder): MakeBlock | undefined {
  return makefileIn(cwd).find(({ targets }) => targets.includes(target));
}

/** Exactly what `make TARGET` would run, where the Makefile is simple enough to tell. */
export function expandMake([program = "", ...args]: Command, cwd: CommandFolder): Expansion | null {
  const [target = "", ...rest] = args.filter((arg) => !/^(-s|--silent|--quiet)$/.test(arg));
  const blocks = basename(program) === "make" && rest.length === 0 ? makefileIn(cwd) : [];
  const rule = blocks.find(({ targets }) => targets.includes(target));
  if (!rule || rule.text.startsWith(`${target}::`) || blocks.some(({ text }) => DIRECTIVE.test(text))) return null;
  const recipe = rule.recipe.map((step) => step.replace(/^[\s@+]+/, ""));
  const settings = blocks.filter(({ text }) => !/^\S+\s*[+!]=/.test(text));
  const substitute = (text: string): string =>
    text.replace(/\$[({](\w+)[)}]/g, (use, name: string) => valuesOf(name, settings).at(-1) ?? use);
  const line = substitute(substitute(recipe.join(" && ")));
  // Each line of a recipe has a shell of its own, so a `cd` in one must not reach the next.
  const changesShell = recipe.slice(0, -1).some((step) => /\b(cd|export) /.test(step));
  const ignoresErrors = recipe.some((step) => step.startsWith("-"));
  if (changesShell || ignoresErrors || line.includes("$") || /[$|=]/.test(rule.prerequisites.join(" "))) return null;
  return { setUp: [], before: rule.prerequisites.map((name) => `make ${name}`), line, after: [], folder: cwd.path };
}

function valuesOf(name: string, blocks: readonly MakeBlock[]): string[] {
  const assignments = blocks.filter(({ variable }) => variable === name);
  return assignments.map(({ text }) => text.replace(ASSIGNMENT, "").replace(/#.*/s, "").trim());
}

function makefileIn(cwd: CommandFolder): MakeBlock[] {
  return readMakefile(MAKEFILE_NAMES.map((name) => cwd.text(name)).find(Boolean) ?? "");
}
