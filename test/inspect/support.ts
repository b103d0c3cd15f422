import type { Patch } from "../../src/core/patch.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { type Files, repository } from "../support/project.ts";
import { PATH_WITH_EXTRAS } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

/** For the compiler and linter that darn itself is built with. */
export const PATH_WITH_OWN_TOOLS = `${process.cwd()}/node_modules/.bin:${process.env.PATH}`;

export function workspaceOf(project: Files | string, PATH = PATH_WITH_EXTRAS) {
  const root = typeof project === "string" ? project : repository(project);
  const ownTools = PATH === PATH_WITH_OWN_TOOLS ? [`${process.cwd()}/node_modules`] : [];
  const exceptions = { ...NO_EXCEPTIONS, paths: ownTools };
  return openWorkspace(root, { exceptions, hostEnvironment: { ...cleanEnvironment(), PATH } });
}

/** Null deletes a file. */
export function patchOf({ snapshot }: Workspace, texts: Record<string, string | null>): Patch {
  return Object.entries(texts).map(([path, text]) =>
    text === null ? { path, before: snapshot.read(path), after: null } : snapshot.change(path, Buffer.from(text)),
  );
}
