import { dirname, join } from "node:path";
import { type Command, shellCommand, shellLineOf, showCommand, wordsOf } from "../core/command.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./command/find-call.ts";
import { ruleFor } from "./command/makefile.ts";
import { scriptsOf } from "./command/package-scripts.ts";
import { stepsOf } from "./command/shell-line.ts";
import { Place } from "./place.ts";
import { RUNNERS } from "./tools/index.ts";
import type { Runner } from "./tools/runner.ts";

const LOCK_FILES = { pnpm: "pnpm-lock.yaml", yarn: "yarn.lock" };
const WATCHES = /--watch(All)?(?![\w=-])|\bnodemon\b/;

/** The command for the whole suite of the package that the user stands in. Null if it has none that can run. */
export async function findSuite(workspace: Workspace, check: Command | null): Promise<Command | null> {
  const start = new Place(workspace);
  return (check && widened(check, start)) ?? discovered(start, check ?? []);
}

/** The check's own runner, interpreter and options, on every test. */
function widened(check: Command, start: Place): Command | null {
  for (const runner of RUNNERS) {
    const [call, ...others] = callsOf(runner, check, start);
    if (!call) continue;
    if (others.length > 0) return null;
    const home = homesOf(call.place, [runner]).find((place) => runner.selectAll(call, place));
    if (!home) continue;
    // The project's script may know more than a bare runner does: what to build first, and which files are tests.
    const script = packageScript(home);
    if (script && callsOf(runner, script, home).length > 0)
      return afterBuildOf(check, runner, start, home.enter(script));
    return call.withArguments(runner.selectAll(call, home) ?? []);
  }
  return null;
}

/** A check that builds before it tests needs that build in the suite too, or the suite would test the old one. */
function afterBuildOf(check: Command, runner: Runner, start: Place, suite: Command): Command {
  const steps = stepsOf(shellLineOf(check) ?? "");
  const testing = steps.findIndex(({ text }) => callsOf(runner, shellCommand(text), start).length > 0);
  const building = steps.slice(0, Math.max(testing, 0));
  const isPlain = building.every(({ words, text }) => words[0] !== "cd" && /&&\s*$/.test(text));
  if (building.length === 0 || !isPlain) return suite;
  return shellCommand(building.map(({ text }) => text).join("") + showCommand(suite));
}

/** The nearest `test` script and `test` target: what the project itself calls its tests. */
export function declaredSuites(workspace: Workspace): Command[] {
  const folders = new Place(workspace).upwards();
  const home = folders.find((folder) => declaredAt(folder).length > 0);
  return home ? declaredAt(home).map((suite) => home.enter(suite)) : [];
}

function declaredAt(home: Place): Command[] {
  const make = home.program("make") && ruleFor("test", home) ? ["make", "test"] : null;
  return [packageScript(home), make].filter((suite) => suite !== null);
}

/** The suite nearest to a file of tests. */
export function suiteOfFile(workspace: Workspace, path: string): Command | null {
  return discovered(new Place(workspace, join(workspace.project.root, dirname(path))), [path]);
}

/** The suite nearest to `start`, by a runner of the files that `check` names if there is one. */
function discovered(start: Place, check: Command): Command | null {
  const named = RUNNERS.filter((runner) => wordsOf(check).some((word) => runner.files.test(word)));
  for (const runners of [named, RUNNERS].filter((list) => list.length > 0)) {
    for (const home of homesOf(start, runners)) {
      const suite = suiteAt(home, runners, check);
      if (suite) return home.enter(suite);
    }
  }
  return null;
}

function suiteAt(home: Place, runners: readonly Runner[], check: Command): Command | null {
  const script = runners.some(({ language }) => language.manifests.includes("package.json"))
    ? packageScript(home)
    : null;
  if (script) return script;
  const rule = home.program("make") ? ruleFor("test", home) : null;
  const make = rule && ["make", "test"];
  for (const runner of runners) {
    const launcher = runner.launcher(home, check);
    const args = launcher && runner.selectAll({ launcher, args: [], place: home }, home);
    if (!launcher || !args) continue;
    // A Makefile often holds the variables that tests need, but its prerequisites often need the network.
    const call = make && !rule.prerequisites ? callsOf(runner, make, home)[0] : undefined;
    return call && home.program(call.launcher.find((word) => !word.includes("=")) ?? "")
      ? make
      : [...launcher, ...args];
  }
  return runners === RUNNERS ? make : null;
}

/** Where a suite may be: the packages around `place`, nearest first, and then the other folders, outermost first. */
function homesOf(place: Place, runners: readonly Runner[]): Place[] {
  const isPackage = (folder: Place): boolean =>
    runners.some(({ language, manifests = [] }) =>
      [...language.manifests, ...manifests].some((file) => folder.has(file)),
    );
  const folders = place.upwards();
  return [...folders.filter(isPackage), ...folders.filter((folder) => !isPackage(folder)).reverse()];
}

function packageScript(home: Place): Command | null {
  const script = scriptsOf(home).get("test");
  if (!script || script.includes("no test specified") || WATCHES.test(script)) return null;
  if (RUNNERS.some(({ watches }) => watches?.always?.test(script))) return null;
  const isAbove = (path: string): boolean => home.upwards().some((folder) => folder.has(path));
  const needsPackages = /"(devD|d)ependencies"\s*:\s*\{\s*"/.test(home.text("package.json")) && !/^node /.test(script);
  if (needsPackages && !isAbove("node_modules") && !isAbove(".pnp.cjs")) return null;
  const locked = Object.entries(LOCK_FILES).flatMap(([name, file]) => (isAbove(file) ? [name] : []));
  const manager = [...locked, "npm"].find((name) => home.program(name));
  if (!manager) return null;
  return RUNNERS.some(({ watches }) => watches?.outsideCI?.test(script))
    ? ["env", "CI=true", manager, "test"]
    : [manager, "test"];
}
