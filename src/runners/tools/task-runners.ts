import { wordsUpTo } from "../../commands/wrappers.ts";
import type { Command } from "../../core/command.ts";
import type { PackageSelection } from "../packages/selection.ts";
import type { WorkingFolder } from "../working-folder.ts";
import { sortArguments, splitAt } from "./arguments.ts";

/** A tool that runs one task in every package of a workspace. */
export type TaskRunner = {
  program: RegExp;
  /** The arguments, once for each start that it takes, that run the task in fewer packages. Null if these run no such task. */
  select(args: readonly string[], selection: PackageSelection): string[][] | null;
  /** The command for all tests, where the folder is set up for this tool and has no script that starts it. */
  suite?(home: WorkingFolder): Command | null;
  /** The command that builds one package, where the tool holds that recipe and no script does. */
  build?(home: WorkingFolder): Command | null;
  /** Set in every run, so that no result is replayed from a cache and the probes reach each task. */
  variables?: Readonly<Record<string, string>>;
};

const MANIFEST = "package.json";
const TEST_TASK = /"test"\s*:/;

const npm: TaskRunner = {
  program: /^npm$/,
  select(args, { kept, spared, cwd }) {
    const [own] = splitAt("--", args);
    const at = own.findIndex((arg) => /^(--workspaces(=true)?|--?ws)$/.test(arg));
    const members = kept.filter(({ manifests }) => manifests.has(MANIFEST));
    if (
      at === -1 ||
      spared.length === 0 ||
      members.length === 0 ||
      own.some((arg) => /^(-w|--workspace)(=|$)/.test(arg))
    )
      return null;
    return [args.toSpliced(at, 1, ...members.map(({ folder }) => `--workspace=${cwd.routeTo(folder)}`))];
  },
};

const pnpm: TaskRunner = {
  program: /^pnpm$/,
  select(args, selection) {
    // After the task's name, an option is the task's.
    const task = args.findIndex(
      (arg, at) => !/^(-|run$|exec$)/.test(arg) && !/^(-F|--filter)$/.test(args[at - 1] ?? ""),
    );
    const own = args.slice(0, task);
    if (!own.some((arg) => /^(-r|--recursive|-F|--filter(=.*)?)$/.test(arg))) return null;
    // With a filter of any kind the root is one of the packages, and its script would start all this again.
    const root = own.some((arg) => /^(-w|--(include-)?workspace-root)$/.test(arg)) ? [] : ["--filter=!{.}"];
    const filters = folderFilters(selection);
    const goesOn = own.some((arg) => /^--(no-)?bail/.test(arg)) ? [] : ["--no-bail"];
    return [[...(filters.length > 0 ? root : []), ...filters, ...goesOn, ...args]];
  },
};

const yarn: TaskRunner = {
  program: /^yarn$/,
  select([first, verb, ...rest], { kept, spared }) {
    if (first !== "workspaces") return null;
    if (verb === "foreach") return [[first, verb, ...namesOf(spared).flatMap((name) => ["--exclude", name]), ...rest]];
    // Yarn 1 has no filter.
    const names = namesOf(kept);
    return verb === "run" && spared.length > 0 && names.length > 0
      ? names.map((name) => ["workspace", name, "run", ...rest])
      : null;
  },
};

const lerna: TaskRunner = {
  program: /^lerna$/,
  select: ([verb, ...rest], { spared }) =>
    verb === "run"
      ? [
          withOptions(
            [verb, ...rest],
            namesOf(spared).map((name) => `--ignore=${name}`),
          ),
        ]
      : null,
};

const turbo: TaskRunner = {
  program: /^turbo$/,
  select(args, selection) {
    const goesOn = args.some((arg) => arg.startsWith("--continue")) ? [] : ["--continue"];
    // It would compare with a branch, and so run other tests without the patch than with it.
    const unfiltered = args.filter((arg) => arg !== "--affected");
    return [withOptions(unfiltered, [...folderFilters(selection), ...goesOn])];
  },
  suite: (home) => (TEST_TASK.test(home.text("turbo.json")) ? installed("turbo", home, ["run", "test"]) : null),
  variables: { TURBO_FORCE: "true", TURBO_ENV_MODE: "loose", TURBO_DAEMON: "false", TURBO_TELEMETRY_DISABLED: "1" },
};

const nx: TaskRunner = {
  program: /^nx$/,
  select([verb = "", ...rest], { spared }) {
    if (!/^(run-many|affected)$/.test(verb)) return null;
    const [own, passed] = splitAt("--", rest);
    const syntax = { valued: /^--(base|head|files)$/, listing: /^(-[tp]|--(targets?|projects|exclude))$/ };
    const { options } = sortArguments(own, { ...syntax, choosing: /^--(base|head|files|uncommitted|untracked)$/ });
    const nameOf = ({ manifests }: PackageSelection["spared"][number]) =>
      manifests.get("project.json") || manifests.get(MANIFEST);
    const names = spared.flatMap((found) => nameOf(found) || []);
    const excluded = names.length > 0 ? [`--exclude=${names.join(",")}`] : [];
    return [["run-many", ...options, ...excluded, ...(passed.length > 0 ? ["--", ...passed] : [])]];
  },
  suite: (home) => (home.has("nx.json") ? installed("nx", home, ["run-many", "-t", "test"]) : null),
  build(home) {
    const name = /"name"\s*:\s*"([^"]+)"/.exec(home.text("project.json"))?.[1];
    const start = home.at(home.workspace.project.cwd);
    return name && /"build"\s*:/.test(home.text("project.json"))
      ? installed("nx", start, ["run", `${name}:build`])
      : null;
  },
  variables: { NX_SKIP_NX_CACHE: "true", NX_DAEMON: "false", NX_NO_CLOUD: "true" },
};

export const TASK_RUNNERS: readonly TaskRunner[] = [turbo, nx, lerna, npm, pnpm, yarn];

/** How many of these words it takes to start the tool, which a package manager may do for it: two for `pnpm turbo`. */
export function taskLauncherLength({ program }: TaskRunner, words: Command): number {
  const manager = wordsUpTo(/^(pnpm|yarn)$/, words);
  return wordsUpTo(program, words) || (manager > 0 && program.test(words[manager] ?? "") ? manager + 1 : 0);
}

function folderFilters({ spared, cwd }: PackageSelection): string[] {
  return spared
    .filter(({ manifests }) => manifests.has(MANIFEST))
    .map(({ folder }) => `--filter=!./${cwd.routeTo(folder)}`);
}

function namesOf(packages: PackageSelection["spared"]): string[] {
  return packages.flatMap(({ manifests }) => manifests.get(MANIFEST) || []);
}

function withOptions(args: readonly string[], options: readonly string[]): string[] {
  return args.toSpliced(splitAt("--", args)[0].length, 0, ...options);
}

function installed(name: string, home: WorkingFolder, args: readonly string[]): Command | null {
  const program = home
    .upwards()
    .map(({ path }) => `${path}/node_modules/.bin/${name}`)
    .find((file) => home.has(file));
  return program ? [home.routeTo(program), ...args] : null;
}

const LOCK_FILES = { pnpm: "pnpm-lock.yaml", yarn: "yarn.lock" };

/** That of the nearest lock file if it is installed, or else npm. */
export function packageManagerAt(home: WorkingFolder): string | undefined {
  const locked = Object.entries(LOCK_FILES).filter(([, file]) => home.upwards().some((folder) => folder.has(file)));
  return [...locked.map(([name]) => name), "npm"].find((name) => home.program(name));
}
