import { isAbsolute, join, relative } from "node:path";
import { tryOr } from "../core/errors.ts";
import { describeEnding, succeeded } from "../core/execution.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Problem } from "../languages/facts/tools.ts";
import type { Copy } from "../workspace/copy.ts";
import { statsOf } from "../workspace/files.ts";
import type { LinterSetup } from "./find-linters.ts";
import { foldersUpFrom, seenFrom } from "./find-tool.ts";
import type { Sources } from "./sources.ts";

const REPORT = "static-check-report";
const MAX_REPORT_BYTES = 16 * 2 ** 20;

/** A check that could not run says nothing about the code. `failure` completes a sentence that begins with its name. */
export type Linted = { problems: Problem[] } | { failure: string };

/** Runs a linter on those of `paths` that exist. `copy` must hold `sources`. */
export async function runLinter(
  { linter, folder, config, program }: LinterSetup,
  paths: readonly string[],
  { copy, sources, timeoutSeconds }: { copy: Copy; sources: Sources; timeoutSeconds: number },
): Promise<Linted> {
  const files = paths.filter((path) => sources.has(path)).map((path) => `./${relative(folder, path)}`);
  if (files.length === 0 && !linter.checksEverything) return { problems: [] };
  const command = [seenFrom(copy, program), ...linter.args(files, config)];

  const report = join(copy.exchange, REPORT);
  const script = `exec >"$1" ${linter.readsErrors ? "2>&1" : ""} && cd "$2" && shift 2 && exec "$@"`;
  const shell = ["/bin/sh", "-c", script, "sh", report, join(copy.rootInside, folder)];
  const execution = await copy.run([...shell, ...command], { timeoutSeconds, services: "none" });
  if ((statsOf(report)?.size ?? 0) > MAX_REPORT_BYTES) return { failure: "reported more than 16 MiB" };

  const output = copy.workspace.mask(copy.received(REPORT)?.toString() ?? "");
  const reported = execution.ending.kind === "exited" ? tryOr(null, () => linter.read(output)) : null;
  if (!reported || (reported.length === 0 && !succeeded(execution))) {
    const words = clip(firstLine(execution.output) || firstLine(output), 200);
    return { failure: `${describeEnding(execution.ending)}${words && ` (${words})`}` };
  }
  const inProject = reported.flatMap((problem) => {
    const file = possiblePaths(problem.file, folder, copy).find((path) => sources.has(path));
    return file ? [{ ...problem, file }] : [];
  });
  // Cargo reports a problem once for each target that holds it.
  return { problems: [...new Map(inProject.map((problem) => [JSON.stringify(problem), problem])).values()] };
}

/** Cargo gives paths from the top of its workspace, which may lie above the folder that it ran in. */
function possiblePaths(file: string, folder: string, copy: Copy): string[] {
  return isAbsolute(file) ? [relative(copy.rootInside, file)] : foldersUpFrom(folder).map((base) => join(base, file));
}
