import { basename, dirname } from "node:path";
import { mentions } from "../../core/text.ts";
import type { Restorer } from "./restorer.ts";

const NAMED_AS_EXPECTED =
  /(^|[/._-])(expect(ed|ations?)?|golden|snapshots?|baselines?|approved|oracle|want(ed)?)([/._-]|$)/i;
const NAMED_AS_SOURCE =
  /config|settings|schema|template|locale|i18n|migration|requirements|\.(html?|css|sql|j2|jinja2?|ejs|hbs|po|ini|cfg|conf|toml|mod|sum|lock|properties|graphql|proto)$|(^|\/)(package\.json|pom\.xml|Makefile|Dockerfile)$/i;

/** Files, wherever they lie, that a check reads as its input or as the value that it expects. */
export const restoreData: Restorer = async ({ path, before }, harness) => {
  if (harness.isCode(path)) return null;
  // A checking shell script is read line by line, among the lines that the check runs.
  const tests = harness
    .codeFiles("tests")
    .filter((file) => !(file.endsWith(".sh") && harness.namedByCheck.includes(file)));
  // Where only a crash shows the bug, all that is known is that the program should cope with its input.
  const mustCope =
    harness.failure?.evidence === "no-crash" && harness.scripts.some((script) => !script.endsWith(".sh"));
  const judges = [...tests, ...(mustCope ? harness.codeFiles("program") : harness.scripts)].map(harness.textOf);
  const readers = [...judges, ...harness.lines.map((line) => line.text)].filter((text) => reads(text, path));
  if (readers.length === 0) return null;
  if (isNamedAsExpected(path)) return "whole";
  if (NAMED_AS_SOURCE.test(path)) return null;
  if (mustCope) return before ? "whole" : null;

  const isProgramData = harness.codeFiles("program").some((file) => reads(harness.textOf(file), path));
  const runsProgram = (text: string): boolean => harness.exercisesProgram(text.replaceAll(basename(path), ""));
  // A check that runs none of the program is a check on the data itself.
  return !isProgramData && readers.some(runsProgram) ? "whole" : null;
};

export function isNamedAsExpected(path: string): boolean {
  return NAMED_AS_EXPECTED.test(path);
}

/** By its own name, or by that of its folder where that stands in a string or a path. */
function reads(text: string, path: string): boolean {
  const folder = basename(dirname(path));
  const spellings = [`"${folder}"`, `'${folder}'`, `${folder}/`, `/${folder}"`, `/${folder}'`];
  const isDataFolder = folder !== "." && !/^(src|lib|app)$/.test(folder);
  return mentions(text, basename(path)) || (isDataFolder && spellings.some((spelling) => text.includes(spelling)));
}
