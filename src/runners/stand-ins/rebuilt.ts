import { relative } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import type { Command } from "../../core/command.ts";
import { succeeded } from "../../core/execution.ts";
import type { Patch } from "../../core/patch.ts";
import { filesOf, outputAndMessages, type TestRun, testsWith } from "../../core/test-run.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { afterBuilds, buildsFor, type PackageBuild } from "../packages/builds.ts";
import { graphOf } from "../packages/graph.ts";
import { comparableResult, spoiling } from "./index.ts";

const NOT_FOUND = /Cannot find (module|package)|Failed to resolve|Could not (find|resolve)/;

type RunOnCopy = (patch: Patch, command: Command) => Promise<TestRun>;

/**
 * The check after the builds of packages, where its `run` missed one, or loaded that of a workspace's member in place of the
 * source. Null where it needs none, makes them itself, or where they cannot be made here.
 */
export async function checkAfterBuilds(
  workspace: Workspace,
  check: Command,
  run: TestRun,
  runOn: RunOnCopy,
): Promise<Command | null> {
  const { snapshot, project } = workspace;
  const failing = filesOf([...testsWith("failed", run), ...run.loadErrors]);
  const named = wordsOf(check).flatMap((word) => snapshot.resolve(word) ?? []);
  const entries = [failing, filesOf(run.tests), named].find((files) => files.length > 0);
  const { layout } = graphOf(snapshot);
  const homes = (entries ?? [relative(project.root, project.cwd)]).map((path) => layout.ownerOf(path));
  const builds = buildsFor(workspace, homes).filter(
    (build) => build.built.workspace !== undefined || isMissedBy(run, build),
  );
  const command = afterBuilds(builds, check);
  if (command === check || run.execution.ending.kind !== "exited") return null;

  async function readsNoSource(): Promise<boolean> {
    const sources = builds.map(({ built }) => ({ source: built.folder }));
    const again = await runOn(spoiling(snapshot.files, sources, named), check);
    // Other tests of the check may well read the source.
    const ofBug = (whole: TestRun): TestRun =>
      failing.length === 0
        ? whole
        : { ...whole, loadErrors: [], tests: whole.tests.filter(({ file }) => failing.includes(file ?? "")) };
    return comparableResult(ofBug(again)) === comparableResult(ofBug(run));
  }

  const isNeeded = builds.some((build) => isMissedBy(run, build)) || (await readsNoSource());
  return isNeeded && succeeded((await runOn([], afterBuilds(builds, ["true"]))).execution) ? command : null;
}

function isMissedBy(run: TestRun, { built, outputs, isMissing }: PackageBuild): boolean {
  const text = outputAndMessages(run);
  const names = [...built.manifests.values(), ...outputs];
  // The tests of a lone package may ask for it as `..`.
  const isNamed = built.workspace === undefined || names.some((name) => name && text.includes(name));
  return isMissing && isNamed && NOT_FOUND.test(text);
}
