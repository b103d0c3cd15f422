import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "../../src/core/command.ts";
import type { Failure } from "../../src/core/failure.ts";
import { reproduce } from "../../src/reproduce/index.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace, type Workspace } from "../../src/workspace/workspace.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";

/** A sandboxed workspace on `root`, kept under `home`, and the failure of `command` in it. */
export async function openFailing(
  root: string,
  home: string,
  command: Command,
): Promise<{ workspace: Workspace; failure: Failure }> {
  const exceptions = NO_EXCEPTIONS;
  mkdirSync(home, { recursive: true });
  const workspace = await createWorkspace({
    project: await findProject(root),
    chooseSandbox: () => chooseSandbox("bwrap", exceptions, process.env.PATH, async () => false),
    exceptions,
    dir: join(home, "workspace"),
    leftOut: [],
    programs: command.slice(0, 1),
    hostEnvironment: cleanEnvironment(),
    signal: new AbortController().signal,
  });
  const seen = await reproduce(workspace, { command, author: "user", files: [] }, null);
  if (seen.kind !== "fails") throw new Error(`${command.join(" ")} should fail in ${root}, but: ${seen.kind}`);
  return { workspace, failure: seen.failure };
}
