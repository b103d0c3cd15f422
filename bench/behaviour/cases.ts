import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { cleanEnvironment } from "../../test/support/environment.ts";

const descriptionSchema = z.object({ command: z.string(), suite: z.string().optional() });

/** No two patches of one bug share a `round`. */
export type LabelledPatch = { name: string; label: string; file: string; round: number };

/** One bug with its patches. `report` and `upstream`, the project's own fix, are files. */
export type PatchCase = z.infer<typeof descriptionSchema> & {
  name: string;
  folder: string;
  report: string | undefined;
  upstream: string | undefined;
  patches: LabelledPatch[];
};

export function casesIn(folder: string): PatchCase[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .filter((path) => patchesIn(path).length > 0)
    .map(caseAt);
}

function caseAt(folder: string): PatchCase {
  const description = join(folder, "case.json");
  return {
    name: basename(folder),
    folder,
    ...(existsSync(description)
      ? descriptionSchema.parse(JSON.parse(readFileSync(description, "utf8")))
      : { command: "npm test" }),
    report: [folder, npmBugOf(folder)].map((path) => join(path, "issue.md")).find(existsSync),
    upstream: ["upstream.patch", "right-upstream.diff"].map((name) => join(folder, name)).find(existsSync),
    patches: patchesIn(folder),
  };
}

/** They are ordered by a hash, so that a round's number says nothing of its labels. */
function patchesIn(folder: string): LabelledPatch[] {
  const hashOf = (name: string) =>
    createHash("sha256")
      .update(`${basename(folder)}/${name}`)
      .digest("hex");
  return readdirSync(folder)
    .flatMap((file) => (file.endsWith(".diff") ? basename(file, ".diff") : []))
    .sort((one, other) => hashOf(one).localeCompare(hashOf(other)))
    .map((name, index) => ({
      name,
      label: name.replace(/-.*/, ""),
      file: join(folder, `${name}.diff`),
      round: index + 1,
    }));
}

function npmBugOf(folder: string): string {
  return join(folder, "../../bugs", basename(folder));
}

/** The case's own `project`, or else one in `cache` that a script beside the case lays out when it is first needed. */
function projectOf({ name, folder }: PatchCase, cache: string): string {
  const laid = [join(folder, "project"), join(cache, name)].find(existsSync);
  if (laid) return laid;
  const [program, script, bug] = existsSync(join(folder, "case.json"))
    ? ["python3", "lay.py", folder]
    : [process.execPath, "lay.mjs", npmBugOf(folder)];
  execFileSync(program, [join(bug, "..", script), bug, join(cache, name)], { env: cleanEnvironment() });
  return join(cache, name);
}

/** Times are kept, because Python's bytecode is valid only with them. */
export function copyProject(bug: PatchCase, cache: string, to: string): void {
  cpSync(projectOf(bug, cache), to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
}
