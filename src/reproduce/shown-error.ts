import type { Failure } from "../core/failure.ts";
import { textOf } from "../core/patch.ts";
import { type Frame, isCrash } from "../core/report.ts";
import { MASK } from "../core/secrets/index.ts";
import { outputAndMessages } from "../core/test-run.ts";
import { clip, mentions } from "../core/text.ts";
import { isLibraryFile } from "../languages/frame-file.ts";
import type { ProjectCode } from "./claims/examples.ts";
import type { Claims, ReportedError } from "./claims/index.ts";
import type { TestCode } from "./test-code.ts";

/** Why the failure is not the error whose message the report gives, or null if it is or the report gives none. */
export function missesTheError(
  { errors, expected, crashesInProject }: Claims,
  test: TestCode,
  failure: Failure,
  project: ProjectCode,
): string | null {
  const last = errors.at(-1);
  // A test that wants the reported result may well catch the error.
  if (!last || (expected.length > 0 && !failure.traces.some(isCrash))) return null;
  const raises = (type: string): boolean =>
    test.statements.some(({ path, shape }) => path && new RegExp(`\\b(raise|throw new) ${type}\\b`).test(shape));
  const forged = errors.find(({ type }) => (crashesInProject || raises(type)) && arisesInTest(type, failure));
  if (forged) return `The test raises the ${forged.type} itself. Let the project's code fail as reported.`;
  const output = outputOf(failure);
  if (errors.some((error) => shows(output, error, project))) return null;
  return `It fails, but not in the reported way: its output does not show \`${last.type}: ${clip(last.message, 200)}\`.`;
}

/** What the run printed, without the test's own lines, which runners quote. */
function outputOf({ check, runs: [run] }: Failure): string[] {
  const own = new Set(check.files.flatMap(({ after }) => textOf(after).split("\n")).map((line) => line.trim()));
  return outputAndMessages(run)
    .split("\n")
    .filter((line) => !own.has(line.replace(/^[\s>]*(\d+ ?\|)?/, "").trim()));
}

/**
 * A runtime's wording differs between its versions, and a message may quote data that only the reporter has. So half
 * of the words are enough, as long as those that it quotes from the project's code are among them.
 */
function shows(output: readonly string[], { type, message }: ReportedError, project: ProjectCode): boolean {
  const sentence = message.split(/(?<=\w[.!?]) |[，。;]|, (?:but|when|and|which) | (?:when|whenever|if) /)[0] ?? "";
  const names = [...sentence.matchAll(/['"]([A-Za-z_]\w*)['"]/g)].flatMap(([, name = ""]) =>
    project.holds(`.${name}`) || project.holds(`"${name}"`) || project.holds(`'${name}'`) ? [name] : [],
  );
  const unquoted = sentence.replaceAll(MASK, "").replace(/(['"]).*?\1/g, "");
  const words = unquoted.match(/\b[A-Za-z]\w+/g) ?? [];
  return output.some(
    (line) =>
      [...names, ...(words.length < 2 ? [type] : [])].every((name) => mentions(line, name)) &&
      words.filter((word) => mentions(line, word)).length * 2 > words.length - Number(words.length < 3),
  );
}

/** A stub that raises for the project to handle is honest: then the project is in the trace. */
function arisesInTest(type: string, { check, traces }: Failure): boolean {
  const isOutsideProject = ({ file }: Frame): boolean =>
    isLibraryFile(file) || check.files.some(({ path }) => file.endsWith(path));
  const ofType = traces.filter(({ errorType }) => errorType === type);
  return ofType.length > 0 && ofType.every(({ frames }) => frames.length > 0 && frames.every(isOutsideProject));
}
