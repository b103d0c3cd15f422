import { showCommand } from "../../core/command.ts";
import { MissingPackages, SetupError } from "../../core/errors.ts";
import { type TestRun, testsWith } from "../../core/test-run.ts";
import { lastLines, unique } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { callsOf } from "../calls.ts";
import { WorkingFolder } from "../working-folder.ts";
import { closedNetwork } from "./closed-network.ts";
import { Experiment, type FailedPart, failedParts, textOfPart } from "./experiment.ts";
import { hiddenPaths } from "./hidden-paths.ts";
import { missingInput } from "./input.ts";
import { lacksPackages, unfetchedPackages } from "./lacks-packages.ts";
import { missingPackage } from "./missing-package.ts";
import { missingService } from "./missing-service.ts";
import { errorLines, type FailedRun, type Obstacle } from "./obstacle.ts";
import type { Suspicion } from "./suspicion.ts";
import { missingProgram, toolThatCannotStart } from "./tool-start.ts";
import { unsetVariables } from "./unset-variables.ts";
import { withheldVariables } from "./withheld-variables.ts";

export type Obstacles = ReadonlyMap<FailedPart, Obstacle>;

const LAST_LINES = 40;

const known = new WeakMap<TestRun, Promise<Obstacles>>();

/** The failures of a run that the sandbox or this machine caused. It may repeat the run, but only when first asked. */
export function findObstacles(workspace: Workspace, failed: FailedRun): Promise<Obstacles> {
  const obstacles = known.get(failed.run) ?? investigate(workspace, failed);
  known.set(failed.run, obstacles);
  return obstacles;
}

/** Throws if only the sandbox or the machine fails the command. Otherwise returns the tests that they do fail. */
export async function refuseObstacles(workspace: Workspace, failed: FailedRun): Promise<string[]> {
  const obstacles = await findObstacles(workspace, failed);
  const tests = testsWith("failed", failed.run);
  const blocked = tests.filter((test) => obstacles.has(test));
  const [first] = obstacles.values();
  if (!first || tests.length > blocked.length) return blocked.map(({ id }) => id);
  const Refusal = lacksPackages(failed.run.execution, workspace) ? MissingPackages : SetupError;
  throw new Refusal(`\`${showCommand(failed.command)}\` ${first.cause}`, first.nextStep);
}

/** What the output of a command that cannot be repeated names, and the user has, but the sandbox keeps out. */
export function possibleObstacleIn(output: string, workspace: Workspace): Obstacle | null {
  const errors = errorLines(lastLines(output, LAST_LINES)).join("\n");
  for (const suspicion of [hiddenPaths(workspace), withheldVariables(workspace)]) {
    const named = suspicion.namedIn(errors);
    if (named.length > 0) return suspicion.obstacle(named);
  }
  return null;
}

async function investigate(workspace: Workspace, failed: FailedRun): Promise<Obstacles> {
  const { command, run } = failed;
  const parts = failedParts(run);
  const found = new Map<FailedPart, Obstacle>();
  if (parts.length === 0) return found;
  const open = (): FailedPart[] => parts.filter((part) => !found.has(part));
  const explain = (read: (text: string, workspace: Workspace) => Obstacle | null): void => {
    for (const part of open()) {
      const obstacle = read("output" in part ? lastLines(part.output, LAST_LINES) : part.message, workspace);
      if (obstacle) found.set(part, obstacle);
    }
  };

  explain(unfetchedPackages);
  explain(await missingService(workspace, run));
  explain(closedNetwork);
  const experiment = new Experiment(workspace, failed);
  const isWhole = open().includes(run.execution);
  const tool = isWhole ? await toolThatCannotStart(workspace, failed, experiment) : null;
  if (tool?.isCertain) return found.set(run.execution, tool);

  const input = isWhole ? [missingInput(workspace.snapshot, command)] : [];
  const examine = async (suspicion: Suspicion, suspected: readonly FailedPart[]): Promise<void> => {
    const { blocked, things } = await confirm(suspicion, suspected, experiment, run);
    const obstacle = blocked.length > 0 && suspicion.obstacle(things);
    if (obstacle) for (const part of blocked) found.set(part, obstacle);
  };
  for (const suspicion of [hiddenPaths(workspace), withheldVariables(workspace), ...input])
    await examine(suspicion, open());
  // In a test or a script, to need a variable may be the very bug.
  const unloaded = open().filter((part) => !("id" in part));
  if (unloaded.length > 0 && (await callsOf(command, new WorkingFolder(workspace))).length > 0)
    await examine(unsetVariables(workspace, command), unloaded);
  explain(declaredPackage);
  const rest = isWhole && !found.has(run.execution) && (missingProgram(failed, workspace) ?? tool);
  return rest ? found.set(run.execution, rest) : found;
}

/** The parts whose failure depends on what is suspected, and the things that they lack. */
async function confirm(
  suspicion: Suspicion,
  parts: readonly FailedPart[],
  experiment: Experiment,
  { execution }: TestRun,
): Promise<{ blocked: FailedPart[]; things: string[] }> {
  // A run that hung is too slow to repeat on a mere possibility.
  const unnamed = execution.ending.kind === "exited" ? suspicion.unnamed : [];
  const named = new Map(parts.map((part) => [part, suspicion.namedIn(textOfPart(part))]));
  const own = await experiment.temporariesAmong(unique([...named.values()].flat()));
  const thingsOf = (part: FailedPart): readonly string[] => {
    const lacking = named.get(part)?.filter((thing) => !own.includes(thing)) ?? [];
    return lacking.length > 0 ? lacking : unnamed;
  };
  const suspected = parts.filter((part) => thingsOf(part).length > 0);
  const vary = suspected.length > 0 && suspicion.placeholdersFor(unique(suspected.flatMap(thingsOf)));
  const blocked = vary ? await experiment.changedBy(vary, suspected) : suspected;
  return { blocked, things: unique(blocked.flatMap(thingsOf)) };
}

function declaredPackage(output: string, workspace: Pick<Workspace, "project" | "snapshot">): Obstacle | null {
  const missing = missingPackage(output, workspace);
  if (!missing?.isDeclared) return null;
  return {
    cause: `fails because the package ${missing.name} is not installed.`,
    nextStep: `Run \`${missing.installCommand}\`, then try again.`,
  };
}
