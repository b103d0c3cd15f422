import { basename, dirname, join, relative, resolve } from "node:path";
import { stepsOf } from "../commands/steps.ts";
import { wordsOf } from "../commands/words.ts";
import { programOf } from "../commands/wrappers.ts";
import { type Command, quoteWord, showCommand } from "../core/command.ts";
import { foldersAbove } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Precompilation, Recipe, SetupFacts, SetupSite } from "../languages/facts/setup.ts";
import { ECOSYSTEMS, LANGUAGES, languageOf, SETUPS } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { WorkingFolder } from "../runners/working-folder.ts";
import type { WorkspaceBase } from "../workspace/base.ts";
import { userSettingsOf } from "./registries.ts";

/** How a project's packages are installed. The lines are for a shell that starts at the project's root. */
export type SetupPlan = {
  /** What a person is shown. */
  shown: string;
  script: string;
  /** Builds again, with no network, what the script builds of the project itself. */
  build: string | null;
  /** It only saves time, so it is no part of what makes an installation. */
  precompile?: Precompilation[];
  /** Fails, quickly and with no network, where the packages are plainly not installed. */
  probe?: string;
  /** A line to try instead, where an install script fails. */
  withoutScripts?: string;
  /** Whether it is the user's own, and does more than call package managers. */
  hasOwnSteps?: boolean;
  languages: readonly SetupFacts[];
  /** Files that the user's own line names. */
  named: readonly string[];
};

/** What a plan is made from. `env` is the user's. */
export type PlanRequest = { workspace: WorkspaceBase; check: Command; env: NodeJS.ProcessEnv } & Pick<
  SetupSite,
  "before"
>;

type PlacedRecipe = Recipe & { folder: string; facts: SetupFacts };

/** For a project that needs no package, until a patch names one. */
export const NO_PLAN: SetupPlan = { shown: "", script: "", build: null, languages: SETUPS, named: [] };

const HINTS =
  /^(\.(github|gitea|forgejo)\/(workflows|actions)\/.*|\.(gitlab-ci|cnb)\.yml|\.devcontainer.*|\.circleci\/.*)$/;
const NOT_THE_PRODUCT =
  /(^|\/)(\.[^/]+|docs?|examples?|samples?|demos?|website|bench\w*|vendor|third_party|templates?)(\/|$)/;
const MAX_DEPTH = 2;
const MAX_FOLDERS = 4;

/** By the project's manifests. Null where there is nothing to install. */
export function findPlan(request: PlanRequest): SetupPlan | null {
  const recipes = recipesFor(request);
  if (recipes.length === 0) return null;
  const lines = (pick: (recipe: Recipe) => string[]): string[] =>
    recipes.flatMap((recipe) => (pick(recipe).length > 0 ? within(recipe.folder, pick(recipe).join(" && ")) : []));
  return {
    shown: lines(({ install }) => install).join(" && "),
    script: lines(({ prepare = [], install, finish = [] }) => [...prepare, ...install, ...finish]).join(" && "),
    probe: lines(({ probe }) => (probe ? [probe] : [])).join(" && "),
    withoutScripts:
      recipes.length === 1 ? lines(({ withoutScripts }) => (withoutScripts ? [withoutScripts] : [])).join("") : "",
    build: buildsOf(recipes).join("\n") || null,
    precompile: recipes.flatMap(({ folder, precompile: step }) =>
      step ? { line: within(folder, step.line), output: step.output && join(folder, step.output) } : [],
    ),
    languages: unique(recipes.map(({ facts }) => facts)),
    named: [],
  };
}

/** By the user's own line, which starts at the project's root. */
export async function planOf(line: string, request: PlanRequest): Promise<SetupPlan> {
  const words = wordsOf(["sh", "-c", line]);
  const recipes = recipesFor({ ...request, check: words });
  const prepare = SETUPS.flatMap((facts) => facts.prepareFor?.(line, siteAt(".", facts, request)) ?? []);
  const ownSteps = await withoutInstalls(line);
  const build = [...buildsOf(recipes), ownSteps].filter(Boolean).join("\n");
  return {
    shown: line,
    script: prepare.length > 0 ? `${prepare.join(" && ")} || exit\n${line}` : line,
    build: build || null,
    hasOwnSteps: ownSteps !== null,
    // It may call a script that installs anything.
    languages: SETUPS,
    named: words.map((word) => join(word)).filter((path) => request.workspace.snapshot.files.has(path)),
  };
}

function buildsOf(recipes: readonly PlacedRecipe[]): string[] {
  return recipes.flatMap(({ folder, build = [] }) => build.map((line) => within(folder, line)));
}

function within(folder: string, line: string): string {
  return folder === "." ? line : `(cd ${quoteWord(`./${folder}`)} && ${line})`;
}

/** Null if nothing else is left. */
async function withoutInstalls(line: string): Promise<string | null> {
  const steps = await stepsOf(line);
  const installs = ({ words }: { words: Command }): boolean =>
    words.some((word, at) => {
      const rest = [programOf(word), ...words.slice(at + 1)].join(" ");
      return ECOSYSTEMS.some((ecosystem) => ecosystem.installs?.test(rest));
    });
  if (steps.length === 0) return line;
  if (steps.every(installs)) return null;
  return steps
    .map((step) => (installs(step) ? `true ${/(&&|\|\||;|\n)?\s*$/.exec(step.text)?.[0]}` : step.text))
    .join("");
}

/** Those of the check's languages. Without a check, those of the languages that have tests. */
function recipesFor(request: PlanRequest): PlacedRecipe[] {
  const all = SETUPS.flatMap((facts) =>
    foldersFor(facts, request).flatMap((folder) => {
      const recipe = facts.recipe(siteAt(folder, facts, request));
      return recipe ? [{ ...recipe, folder, facts }] : [];
    }),
  );
  const programs = wordsOf(request.check).map((word) => basename(word));
  const named = new Set(programs.map((name) => languageOf(name)?.setup));
  const tested = new Set([...request.workspace.snapshot.files].filter(isTestFile).map(languageOf));
  const choices = [
    all.filter(({ facts }) => programs.some((program) => facts.programs.test(program))),
    all.filter(({ facts }) => named.has(facts)),
    all.filter(({ facts }) => LANGUAGES.some((language) => language.setup === facts && tested.has(language))),
  ];
  return choices.find((recipes) => recipes.length > 0) ?? all;
}

/** The package around what the check names, or around the user. Failing both, the packages a little below. */
function foldersFor(facts: SetupFacts, request: PlanRequest): string[] {
  const { project, snapshot } = request.workspace;
  const packages = new Set([...snapshot.files].filter((path) => facts.manifest.test(basename(path))).map(dirname));
  const fromRoot = (path: string): string => relative(project.root, resolve(project.cwd, path)) || ".";
  const here = fromRoot(".");
  const named = wordsOf(request.check)
    .map((word) => fromRoot(word.split("::")[0] ?? ""))
    .filter((path) => snapshot.files.has(path) || snapshot.folders.has(path));
  const isPackage = (folder: string): boolean =>
    packages.has(folder) && (folder === here || !isTestFile(`${folder}/-`));
  const upFrom = (path: string): string[] => [".", ...foldersAbove(path), path].reverse();
  const ownerOf = (folder: string): string => {
    const site = (each: string): SetupSite => siteAt(each, facts, request);
    const owns = (each: string): boolean => facts.isWorkspace?.(site(each)) ?? false;
    if (facts.locks.some(site(folder).has)) return folder;
    return upFrom(folder).findLast(owns) ?? folder;
  };

  const nearest = [...named, here].flatMap((path) => upFrom(path).find(isPackage) ?? []);
  const below = [...packages].filter(
    (folder) =>
      upFrom(folder)
        .slice(1, MAX_DEPTH + 1)
        .includes(here) &&
      upFrom(dirname(folder)).every((above) => !packages.has(above)) &&
      isPackage(folder) &&
      !NOT_THE_PRODUCT.test(folder),
  );
  return unique((nearest.length > 0 ? nearest.slice(0, 1) : below.sort()).map(ownerOf)).slice(0, MAX_FOLDERS);
}

function siteAt(path: string, facts: SetupFacts, { workspace, check, env, before }: PlanRequest): SetupSite {
  const { snapshot, project } = workspace;
  const folder = new WorkingFolder(workspace, join(project.root, path));
  return {
    get files() {
      return folder.files();
    },
    get hints() {
      const files = [...snapshot.files].filter((file) => HINTS.test(file)).sort();
      return [...files.map((file) => snapshot.text(file)), showCommand(check)].join("\n");
    },
    get registrySettings() {
      return userSettingsOf(facts, env).text;
    },
    before,
    check: folder.path === project.cwd ? check : [],
    has: (file) => snapshot.files.has(join(path, file)),
    text: (file) => folder.text(file),
    hasProgram: (name) => folder.program(name) !== null,
  };
}
