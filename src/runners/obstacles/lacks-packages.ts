import type { Execution } from "../../core/execution.ts";
import { clip } from "../../core/text.ts";
import { SETUPS } from "../../languages/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { missingPackage } from "./missing-package.ts";
import { errorLines, type Obstacle } from "./obstacle.ts";

const NOT_FOUND = 127;
const MAX_LINE_LENGTH = 200;

/** Whether a command that could not run might do so once the project's packages are installed. */
export function lacksPackages(
  { ending, output }: Execution,
  workspace: Pick<Workspace, "snapshot" | "project">,
): boolean {
  return (
    (ending.kind === "exited" && ending.status === NOT_FOUND) ||
    unfetchedPackages(output) !== null ||
    (missingPackage(output, workspace)?.isDeclared ?? false)
  );
}

/** Where a package manager or a build tool says itself that it lacks packages. */
export function unfetchedPackages(output: string): Obstacle | null {
  const line = errorLines(output).find((text) => SETUPS.some(({ missing }) => missing?.test(text)));
  if (line === undefined) return null;
  return {
    cause: `fails because packages are not installed (${clip(line.trim(), MAX_LINE_LENGTH)}).`,
    nextStep: "Install them, then try again.",
  };
}
