import { delimiter, dirname, join, relative } from "node:path";
import { isWithin } from "../core/paths.ts";
import { findInSandbox, findProgram } from "../sandbox/find-program.ts";
import type { WorkspaceBase } from "../workspace/base.ts";
import type { Copy } from "../workspace/copy.ts";

const PROJECT_BINS = ["node_modules/.bin", ".venv/bin", "venv/bin"];

/** The project's own install of a program, nearest to `folder` first, or else the one on the sandbox's PATH. */
export function findTool(workspace: WorkspaceBase, program: string, folder: string): string | null {
  const { project } = workspace;
  const bins = foldersUpFrom(folder).flatMap((it) => PROJECT_BINS.map((bin) => join(project.root, it, bin)));
  return (
    findProgram(program, bins.join(delimiter), project.root, workspace.onDisk) ??
    findInSandbox(program, workspace, project.root)
  );
}

/** A path of the user's, as commands in `copy` see it. */
export function seenFrom(copy: Copy, path: string): string {
  const { root } = copy.workspace.project;
  return isWithin(root, path) ? join(copy.rootInside, relative(root, path)) : path;
}

/** A folder of the project and those above it, ending with the root, which is ".". */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? ["."] : [folder, ...foldersUpFrom(dirname(folder))];
}
