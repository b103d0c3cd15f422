import type { Command } from "../../../src/core/command.ts";
import { type Diagnosis, NO_DIAGNOSIS } from "../../../src/core/diagnosis.ts";
import { type Patch, textOf } from "../../../src/core/patch.ts";
import { coverageWith } from "../../../src/diagnose/index.ts";
import { parseFile } from "../../../src/languages/parse.ts";
import { repairBySearch } from "../../../src/repair/search/index.ts";
import { Source } from "../../../src/syntax/source.ts";
import { createVerifier, differencesBetween, onFreshCopies } from "../../../src/verify/index.ts";
import { failureOf } from "../../support/failure.ts";
import { type Files, plainFolder, tempFolder } from "../../support/project.ts";
import { openWorkspace } from "../../support/workspace.ts";

/** A module, and a test of it for each assertion. */
export const checked = (code: string, ...assertions: string[]) => ({
  "code_.py": code,
  "test_code.py": `import unittest\nfrom code_ import *\nclass Test(unittest.TestCase):\n${assertions.map((text, index) => `    def test_${index}(self): assert ${text}\n`).join("")}`,
});
export const UNITTEST = ["python3", "-m", "unittest"];

export async function searchOptions(project: Files | string, command: Command, diagnosis: Partial<Diagnosis> = {}) {
  const folder = typeof project === "string" ? project : plainFolder(project);
  const workspace = await openWorkspace(folder, { programs: command.slice(0, 1) });
  const failure = await failureOf(workspace, command);
  const emit = () => {};
  const verify = createVerifier({
    workspace,
    runTests: onFreshCopies(workspace),
    failure,
    suite: null,
    commandTimeoutSeconds: null,
    allowTestEdits: false,
    cacheDir: tempFolder(),
    emit,
  });
  const cover = (patch: Patch) => coverageWith(patch, workspace, failure);
  const compare = (one: Patch, other: Patch) => differencesBetween(workspace, failure, one, other);
  return {
    workspace,
    failure,
    diagnosis: { ...NO_DIAGNOSIS, ...diagnosis },
    verify,
    cover,
    compare,
    seconds: 600,
    emit,
  };
}

/** The last attempt of a whole search, with the text of the first file that it changes. */
export async function repair(project: Files | string, command: Command, diagnosis: Partial<Diagnosis> = {}) {
  const { attempts, ...rest } = await repairBySearch(await searchOptions(project, command, diagnosis));
  const last = attempts.at(-1);
  return { ...rest, ...last?.judgement, summary: last?.summary, text: textOf(last?.judgement.patch[0]?.after ?? null) };
}

export async function sourceOf(path: string, text: string) {
  const parsed = await parseFile(path, text);
  if (!parsed) throw new Error(`${path} is in no known language`);
  return new Source(parsed, false);
}
