// Lists what the behaviour check shows for labelled patches: npm run bench:behaviour -- FOLDER [PATTERN] [--projects DIR]
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Result } from "../../src/core/result.ts";
import { indent } from "../../src/core/text.ts";
import { behaviourText } from "../../src/deliver/behaviour.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";
import { casesIn, type PatchCase } from "./cases.ts";

const options = { projects: { type: "string" }, "lists-only": { type: "boolean" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [folder, pattern = ""] = positionals;
if (!folder) throw new Error("Name a folder of cases: npm run bench:behaviour -- FOLDER");
const home = mkdtempSync(join(tmpdir(), "darn-behaviour-"));

/** darn gets the patch under a name that says nothing, and a state folder of its own. */
function verify({ command }: PatchCase, project: string, patch: string, ...flags: string[]): Result {
  const state = mkdtempSync(join(home, "state-"));
  const given = join(home, "change.diff");
  copyFileSync(patch, given);
  const args = ["verify", "--json", "--patch", given, ...flags];
  const env = { ...cleanEnvironment(), DARN_HOME: state };
  const run = spawnSync(process.execPath, [resolve("bin/darn.js"), ...args, "--", command], { cwd: project, env });
  const result = JSON.parse(run.stdout.toString());
  if (result.error) throw new Error(`${patch}: ${result.error}`);
  return result;
}

const added: number[] = [];
let moved = 0;
try {
  for (const bug of casesIn(resolve(folder))) {
    const project = resolve(values.projects ?? home, bug.name);
    for (const patch of bug.patches.filter((path) => RegExp(pattern).test(path))) {
      if (!existsSync(project)) bug.lay(project);
      const { verdict, checks, behaviour, seconds } = verify(bug, project, patch);
      const detail = checks.find(({ name }) => name === "behaviour")?.detail ?? "";
      console.log(`${bug.name}/${basename(patch, ".diff")}: ${verdict}, ${seconds} s. ${detail}`);
      console.log(`${indent(behaviourText(behaviour))}\n`);
      if (values["lists-only"]) continue;
      const without = verify(bug, project, patch, "--skip-behaviour");
      added.push(seconds - without.seconds);
      if (without.verdict !== verdict) moved++;
    }
  }
} finally {
  removeTree(home);
}
added.sort((one, other) => one - other);
if (added.length > 0) {
  const [median, most] = [added[added.length >> 1], added.at(-1)].map((seconds) => seconds?.toFixed(1));
  console.log(
    `${added.length} patches. The check changed ${moved} verdicts, and added a median of ${median} s, at most ${most} s.`,
  );
}
process.exitCode = moved > 0 ? 1 : 0;
