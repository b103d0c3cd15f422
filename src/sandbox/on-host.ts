import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Command } from "../core/command.ts";
import type { Execution } from "../core/execution.ts";
import { isWithin } from "../core/paths.ts";
import { escapeRegExp } from "../core/text.ts";
import { withImportPaths } from "./editable.ts";
import { limited } from "./limits.ts";
import { linkPaths } from "./link-paths.ts";
import { killIfRunning, limitExceededBy, processesMarked } from "./processes.ts";
import type { Launch } from "./sandbox.ts";
import { shortPathTo } from "./short-paths.ts";
import { type Started, supervise } from "./supervise.ts";

/** Kills the command's process group when darn's end of descriptor 3 closes, as it does however darn dies. */
const KILL_WITH_PARENT = "( { read -r _ <&3; kill -9 0; } >/dev/null 2>&1 & ); exec 3<&-";
const MAX_KILL_ROUNDS = 20;

/**
 * Runs a command where the copy really is, behind the program `confinement` if there is one. The project's path is
 * turned into the copy's on the way in, and back on the way out.
 */
export async function runOnHost(launch: Launch, confinement: Command = []): Promise<Execution> {
  const { copy, root, cwd, scratch, readOnly, allowed = [] } = launch.view;
  // The project may name what lies beside it by `..`.
  const beside = [...allowed, ...readOnly.filter((path) => dirname(path) === dirname(root))];
  linkPaths(
    beside.filter((path) => !isWithin(root, path)),
    dirname(root),
    dirname(copy),
  );
  const projectPath = new RegExp(`(?<![\\w./-])${escapeRegExp(root)}(?![\\w.-])([^\\s:"';&|)]*)`, "g");
  const intoCopy = (text: string): string =>
    text.replace(projectPath, (path, rest: string) => (isProjectPath(launch, rest) ? copy + rest : path));
  const env = Object.fromEntries(Object.entries(launch.env).map(([name, value]) => [name, intoCopy(value)]));
  // Every descendant inherits the mark, even one that leaves the process group.
  const mark = randomUUID();
  const [program = "", ...args] = limited([...confinement, ...launch.command.map(intoCopy)], KILL_WITH_PARENT);

  const execution = await supervise(launch, (stdio): Started => {
    const child = spawn(program, args, {
      cwd: join(copy, relative(root, cwd)),
      env: { ...withImportPaths(env, launch.view), TMPDIR: shortPathTo(scratch), DARN_COMMAND: mark },
      stdio: [...stdio, "pipe"],
      detached: true,
    });
    return {
      child,
      pollMilliseconds: 200,
      overLimit: () => limitExceededBy(processesMarked(mark)),
      kill() {
        if (child.pid) killIfRunning(-child.pid);
        killMarked(mark);
      },
    };
  });
  return { ...execution, output: execution.output.replaceAll(`${dirname(copy)}/`, join(dirname(root), "/")) };
}

/** What exists only in the user's folder, such as darn's own files, keeps its path. */
function isProjectPath({ view }: Launch, rest: string): boolean {
  return existsSync(view.copy + rest) || !existsSync(view.root + rest);
}

/** A process may fork between being listed and being killed. */
function killMarked(mark: string): void {
  for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
    const left = processesMarked(mark);
    if (left.length === 0) return;
    for (const { pid } of left) killIfRunning(pid);
  }
}
