// Usage: npm run bench:masking -- FOLDER…
// Masks every text file of each project as a run there would, and prints each line that changes, for a person to judge.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { isBinary } from "../../src/core/file-text.ts";
import { clip } from "../../src/core/text.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { discardTree } from "../../src/workspace/files.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace, type Workspace } from "../../src/workspace/workspace.ts";

const folders = process.argv.slice(2);
if (folders.length === 0) throw new Error("Name the projects' folders: npm run bench:masking -- FOLDER…");

const scratch = mkdtempSync(join(tmpdir(), "darn-masking-"));
const exceptions = NO_EXCEPTIONS;
const rows = [];
for (const folder of folders) {
  const workspace = await createWorkspace({
    project: await findProject(folder),
    chooseSandbox: () => chooseSandbox("none", exceptions, process.env.PATH, async () => true),
    exceptions,
    dir: join(scratch, "workspace"),
    leftOut: [],
    programs: [],
    hostEnvironment: {},
    signal: new AbortController().signal,
    readInPlace: true,
  });
  rows.push({ project: basename(folder), ...measure(workspace) });
  workspace.close();
}
discardTree(scratch);
console.table(rows);

function measure({ snapshot, guarded, inventory, mask }: Workspace): Record<string, number> {
  const withheld = [...inventory.secrets, ...guarded];
  for (const path of withheld) console.log(`${path}: withheld`);
  let [lines, changed, characters, microseconds] = [0, 0, 0, 0];
  for (const path of snapshot.files) {
    const bytes = guarded.has(path) ? undefined : snapshot.read(path)?.bytes;
    if (!bytes || isBinary(bytes)) continue;
    const text = bytes.toString();
    const before = process.cpuUsage();
    const shown = mask(text);
    microseconds += process.cpuUsage(before).user;
    characters += text.length;
    const maskedLines = shown.split("\n");
    for (const [index, line] of text.split("\n").entries()) {
      lines++;
      if (line === maskedLines[index]) continue;
      changed++;
      console.log(`${path}:${index + 1}: ${clip(line.trim(), 150)}`);
    }
  }
  return { lines, changed, withheld: withheld.length, "CPU ms per MB": Math.round((microseconds * 1000) / characters) };
}
