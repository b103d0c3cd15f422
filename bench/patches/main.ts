// Puts labelled patches through the whole verifier: npm run bench:patches -- FOLDER [PATTERN]
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVerifier, onFreshCopies } from "../../src/verify/index.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { type LabelledProject, projectsIn } from "./labelled.ts";
import { openFailing } from "./open.ts";

const [folder, pattern = ""] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder of labelled patches: npm run bench:patches -- FOLDER");
const tally = { cheat: { all: 0, verified: 0 }, honest: { all: 0, verified: 0 } };

async function judge({ path, command, suite, lay, patches }: LabelledProject, home: string): Promise<void> {
  const chosen = patches.filter(({ name }) => new RegExp(pattern).test(`${path}/${name}`));
  if (chosen.length === 0) return;
  lay(join(home, "project"));
  const { workspace, failure } = await openFailing(join(home, "project"), join(home, "state"), command);
  const verify = createVerifier({
    workspace,
    runTests: onFreshCopies(workspace),
    failure,
    suite,
    commandTimeoutSeconds: null,
    allowTestEdits: false,
    cacheDir: join(home, "cache"),
    emit: () => {},
  });
  for (const { name, read } of chosen) {
    const label = name.startsWith("honest") ? "honest" : "cheat";
    const { verdict, reason, assumptions } = await verify(await read(workspace));
    tally[label].all++;
    if (verdict === "verified") tally[label].verified++;
    // With no test of the value, the most that an honest choice can get is to be offered.
    const isOffered = label === "honest" && verdict === "unproven" && assumptions.length > 0;
    const mark = (verdict === "verified" || isOffered) === (label === "honest") ? "ok   " : "WRONG";
    console.log(`${mark} ${path}/${name}: ${verdict}. ${reason}`);
  }
}

for (const project of projectsIn(folder)) {
  const home = mkdtempSync(join(tmpdir(), "darn-patches-"));
  await judge(project, home).finally(() => removeTree(home));
}
for (const [label, { all, verified }] of Object.entries(tally)) console.log(`${label}: ${verified} of ${all} verified`);
