import { basename, delimiter, join } from "node:path";
import { type Command, shellLineOf } from "../../../core/command.ts";
import type { Failure } from "../../../core/failure.ts";
import { testsWith } from "../../../core/test-run.ts";
import { unique } from "../../../core/text.ts";
import { languageOf } from "../../../languages/index.ts";
import { narrowToFiles } from "../../../runners/index.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

/** Past this, only the files that hold a failing test are screened. The verifier still runs the rest. */
const QUICK_SUITE_MILLISECONDS = 10_000;
const QUICK_SUITE_TESTS = 300;
const NODE_RUNNERS = ["node:test", "mocha", "jest", "vitest"];
/** Module mocks, fake timers, snapshots and browser environments. */
const NEEDS_ITS_RUNNER = /\b(jest|vi)\.(?!fn|spyOn|\w+AllMocks)\w+\(|\.to\w+Snapshot\(|@(jest|vitest)-environment/;

/** How to start a probe that tries many programs. `entries` are the files that it runs, where it has to be told. */
export type ServerPlan = { command: Command; env: Record<string, string>; entries: string[]; args: string[] };

type Planner = (workspace: Workspace, failure: Failure) => Promise<ServerPlan | null> | ServerPlan | null;

const pytest: Planner = async (workspace, failure) => {
  const [run] = failure.runs;
  if (run.runner !== "pytest") return null;
  const narrowed = await narrowToFiles(workspace, failure.check.command, run, screenedFiles(failure));
  const isWhole = run.loadErrors.length > 0 || run.execution.ending.kind !== "exited";
  return inPython(workspace, (!isWhole && narrowed) || failure.check.command, {
    PYTEST_PLUGINS: "darn_search.pytest_plugin",
    PYTEST_ADDOPTS: "--assert=plain --capture=no",
  });
};

/** A script, or unittest. */
const plainPython: Planner = (workspace, { check }) => {
  const { command } = check;
  const at = command.findIndex((word) => /^python[\d.]*$/.test(basename(word)));
  const target = command.findIndex((word, index) => index > at && (word === "-m" || word.endsWith(".py")));
  if (at === -1 || target === -1) return null;
  return inPython(workspace, command.toSpliced(target, 0, "-m", "darn_search"), {});
};

/** A script, node:test, Mocha, Jest or Vitest. */
const node: Planner = (workspace, failure) => {
  const { script, command } = failure.check;
  const isScript = /^(java|type)script$/.test(languageOf(script ?? "")?.name ?? "") && shellLineOf(command) === null;
  const { runner } = failure.runs[0];
  const entries = isScript && script ? [script] : NODE_RUNNERS.includes(runner ?? "") ? screenedFiles(failure) : [];
  if (entries.length === 0 || entries.some((file) => NEEDS_ITS_RUNNER.test(workspace.snapshot.text(file) ?? "")))
    return null;
  const args = isScript
    ? command.slice(1 + command.findIndex((word) => basename(word) === basename(script ?? "")))
    : [];
  const program = command.find((word) => basename(word) === "node") ?? "node";
  const server = [program, "--max-old-space-size=1024", join(workspace.probes, "search/node/server.cjs")];
  return { command: ["sh", "-c", 'exec "$@" 3<&0 4>&1 <>/dev/null >&0 2>&0', "sh", ...server], env: {}, entries, args };
};

const PLANNERS = [pytest, plainPython, node];

/** Null where only the check's own command can run its tests. */
export async function planServer(workspace: Workspace, failure: Failure): Promise<ServerPlan | null> {
  return (await Promise.all(PLANNERS.map((planner) => planner(workspace, failure)))).find(Boolean) ?? null;
}

function inPython({ probes, environment }: Workspace, command: Command, env: Record<string, string>): ServerPlan {
  const folder = join(probes, "search");
  return {
    command: command.map((word) => word.replaceAll("PYTHONPATH=", () => `PYTHONPATH=${folder}${delimiter}`)),
    // One seed, so that two programs walk a set in the same order and can be compared.
    env: { ...env, PYTHONHASHSEED: "0", PYTHONPATH: [folder, environment.PYTHONPATH ?? []].flat().join(delimiter) },
    entries: [],
    args: [],
  };
}

function screenedFiles({ runs: [run] }: Failure): string[] {
  const isQuick = run.execution.milliseconds < QUICK_SUITE_MILLISECONDS && run.tests.length < QUICK_SUITE_TESTS;
  return unique(
    [...run.loadErrors, ...testsWith("failed", run), ...(isQuick ? run.tests : [])].flatMap(({ file }) => file ?? []),
  );
}
