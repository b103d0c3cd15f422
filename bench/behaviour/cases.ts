import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cleanEnvironment } from "../../test/support/environment.ts";

/** One bug with its labelled patches. */
export type PatchCase = {
  name: string;
  command: string;
  patches: string[];
  lay(to: string): void;
};

/** A case with a `case.json` is laid by the `lay.py` beside it, any other by the `lay.mjs` of `../bugs`. */
export function casesIn(folder: string): PatchCase[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => caseAt(join(folder, name)))
    .filter(({ patches }) => patches.length > 0);
}

function caseAt(folder: string): PatchCase {
  const [name, description] = [basename(folder), join(folder, "case.json")];
  const isOwn = existsSync(description);
  const bug = isOwn ? folder : join(folder, "../../bugs", name);
  const [program, script] = isOwn ? ["python3", "lay.py"] : [process.execPath, "lay.mjs"];
  return {
    name,
    command: isOwn ? JSON.parse(readFileSync(description, "utf8")).command : "npm test",
    patches: readdirSync(folder).flatMap((file) => (file.endsWith(".diff") ? join(folder, file) : [])),
    lay: (to) => void execFileSync(program, [join(bug, "..", script), bug, to], { env: cleanEnvironment() }),
  };
}
