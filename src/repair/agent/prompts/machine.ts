import { wordsOf } from "../../../commands/words.ts";
import { succeeded } from "../../../core/execution.ts";
import type { Failure } from "../../../core/failure.ts";
import { namesIn } from "../../../core/folder-names.ts";
import { SNIPPET_SECONDS } from "../../../core/time-limits.ts";
import type { CheckedProject, Machine } from "../../../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../../../languages/index.ts";
import { findInSandbox } from "../../../sandbox/find-program.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

const PROGRAMS = [...TOOLCHAINS.flatMap(({ programs }) => programs), "make", "gcc"];

/** Which interpreters and packages are there, so that the model need not ask. */
export async function describeMachine(workspace: Workspace, failure: Failure | null): Promise<string> {
  const { snapshot, sandbox, probes } = workspace;
  const machine: Machine = {
    ...checkedProject(workspace, failure),
    files: snapshot.files,
    probes,
    namesIn: (folder) => namesIn(workspace.onDisk(folder)),
    read(name) {
      const path = snapshot.resolve(name);
      return path && snapshot.text(path);
    },
    isOwnRuntime: (program) => sandbox.name !== "docker" && findInSandbox(program, workspace) === process.execPath,
    async outputOf(command) {
      const execution = await workspace.withFreshCopy([], (copy) =>
        copy.run(command, { timeoutSeconds: SNIPPET_SECONDS, services: "none" }),
      );
      return succeeded(execution) ? execution.output : null;
    },
  };
  const runtimes = await Promise.all(TOOLCHAINS.map((each) => each.describe?.(machine)));
  const installed = `Installed: ${PROGRAMS.filter((name) => findInSandbox(name, workspace)).join(", ")}.`;
  return [installed, ...runtimes].filter(Boolean).join("\n");
}

export function checkedProject({ project }: Pick<Workspace, "project">, failure: Failure | null): CheckedProject {
  const words = wordsOf(failure?.check.command ?? []);
  return { root: project.root, cwd: project.cwd, words, output: failure?.runs[0].execution.output ?? null };
}
