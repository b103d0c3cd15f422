import { dirname, join } from "node:path";
import { findTool, foldersUpFrom } from "../../../inspect/find-tool.ts";
import { Sources } from "../../../inspect/sources.ts";
import { allFacts } from "../../../languages/index.ts";
import type { WorkspaceBase } from "../../../workspace/base.ts";

export type Formatting = { name: string; program: string; args: string[]; folder: string };

/** The formatter that the project, as it was, sets up nearest to a file. Null unless it is also installed. */
export function formattingFor(workspace: WorkspaceBase, path: string, rootInside: string): Formatting | null {
  const original = new Sources(workspace.snapshot, []);
  const textAt = (file: string): string[] => (original.has(file) ? [original.text(file) ?? ""] : []);
  const folders = foldersUpFrom(dirname(path));
  const [nearest] = folders.flatMap((folder) =>
    allFacts(({ tools }) => tools?.formatters)
      .filter(
        ({ files, configs }) =>
          files.test(path) &&
          Object.entries(configs).some(([name, mark]) => textAt(join(folder, name)).some((text) => mark.test(text))),
      )
      .map((formatter) => ({ ...formatter, folder })),
  );
  const program = nearest && findTool(workspace, nearest.program, dirname(path));
  if (!nearest || !program) return null;
  const above = (name: string): string[] => folders.flatMap((folder) => textAt(join(folder, name)));
  return { name: nearest.name, program, args: nearest.args(join(rootInside, path), above), folder: nearest.folder };
}
