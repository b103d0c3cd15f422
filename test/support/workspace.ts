import { join } from "node:path";
import { onTestFinished } from "vitest";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import type { Sandbox } from "../../src/sandbox/sandbox.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import type { WorkspaceOptions } from "../../src/workspace/base.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace } from "../../src/workspace/workspace.ts";
import { cleanEnvironment } from "./environment.ts";
import { tempFolder } from "./project.ts";

/** A real workspace on `folder`, in bubblewrap unless told otherwise. */
export async function openWorkspace(folder: string, options: Partial<WorkspaceOptions> & { sandbox?: Sandbox } = {}) {
  const exceptions = options.exceptions ?? NO_EXCEPTIONS;
  const workspace = await createWorkspace({
    project: await findProject(folder),
    chooseSandbox: async () =>
      options.sandbox ?? chooseSandbox("bwrap", exceptions, process.env.PATH, async () => false),
    exceptions,
    dir: join(tempFolder(), "workspace"),
    leftOut: [],
    programs: [],
    hostEnvironment: cleanEnvironment(),
    signal: new AbortController().signal,
    ...options,
  });
  onTestFinished(() => workspace.close());
  return workspace;
}
