import { isWithin } from "../../core/paths.ts";
import type { WorkingFolder } from "../working-folder.ts";
import type { ProjectPackage } from "./layout.ts";

/** The packages below `cwd`: those whose tests a command may leave out, and the others that a workspace or module lists. */
export type PackageSelection = {
  cwd: WorkingFolder;
  spared: readonly ProjectPackage[];
  kept: readonly ProjectPackage[];
};

/** The folders of the spared packages in which no other lies, as routes from where the command starts. */
export function sparedRoutes({ cwd, spared, kept }: PackageSelection): string[] {
  return cwd.routesTo(
    spared.map(({ folder }) => folder).filter((folder) => !kept.some((other) => isWithin(folder, other.folder))),
  );
}
