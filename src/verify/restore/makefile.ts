import { TOOLINGS } from "../../languages/index.ts";
import { isRunnerVariable } from "../../runners/facts.ts";

/** A rule with its recipe, or any other logical line. */
type Block = { text: string; targets: string[]; prerequisites: string[]; recipe: string[]; variable: string | null };

export const MAKEFILE = /(^|\/)(GNUmakefile|[Mm]akefile|[^/]+\.mk)$/;

const ASSIGNMENT = /^([\w.-]+)\s*[:?+!]{0,2}=/;
const BUILDS_A_FILE = /\$@|\s-o\s|\$[({](CC|CXX|AR)[)}]/;
const STEERS_MAKE = /^(\.|SHELL$|MAKE|GNUMAKE|PATH$|LD_PRELOAD)/;

/** The recipe lines that `make goals` runs, but for those that build a file. */
export function recipesOf(text: string, goals: readonly string[]): string[] {
  const blocks = blocksOf(text);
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
  const expansionOf = (name: string): string =>
    blocks.find((block) => block.variable === name)?.text.replace(ASSIGNMENT, "") ?? "";
  return recipes.map((line) =>
    line.replace(/^[@+-]+/, "").replace(/\$[({]([\w.-]+)[)}]/g, (_, name) => expansionOf(name)),
  );
}

/** All of a Makefile but the rules that build files and the variables that only they use. */
export function testPartOf(text: string): string {
  const blocks = blocksOf(text);
  const part = new Set(
    blocks.filter((block) =>
      block.variable === null ? !buildsFile(block) : steersTests(block.variable) || /NDEBUG|-Dassert/.test(block.text),
    ),
  );
  for (const user of part) {
    const uses = ({ variable }: Block): boolean =>
      [`$(${variable})`, `\${${variable}}`].some((use) => user.text.includes(use));
    for (const block of blocks) if (block.variable !== null && uses(block)) part.add(block);
  }
  // A rule that builds the tests must go on building them from the same files.
  const testSources = blocks.flatMap((block) => block.text.match(/\S*test\S*/gi) ?? []);
  const kept = blocks.filter((block) => part.has(block)).map((block) => block.text);
  return [...kept, ...new Set(testSources)].join("\n");
}

function steersTests(name: string): boolean {
  return (
    STEERS_MAKE.test(name) || isRunnerVariable(name) || TOOLINGS.some(({ variables }) => variables.steering?.test(name))
  );
}

function buildsFile({ targets, recipe }: Block): boolean {
  const isTestTarget = targets.some((target) => /^(tests?|check)$/.test(target));
  return !isTestTarget && recipe.some((line) => BUILDS_A_FILE.test(line));
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const last = blocks.at(-1);
    if (/^\s*(#|$)/.test(line)) continue;
    if (line.startsWith("\t") && last) {
      last.recipe.push(line.trim());
      last.text += `\n${line}`;
      continue;
    }
    const variable = ASSIGNMENT.exec(line)?.[1] ?? null;
    const [head = "", ...inline] = line.split(";");
    const [targets = [], prerequisites = []] =
      variable === null && head.includes(":") ? head.split(/::?/).map((side) => side.match(/\S+/g) ?? []) : [];
    blocks.push({ text: line, targets, prerequisites, recipe: inline.length > 0 ? [inline.join(";")] : [], variable });
  }
  return blocks;
}
