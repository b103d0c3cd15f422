import { groupBy } from "../core/group-by.ts";
import { clip, firstLine } from "../core/text.ts";
import type { Problem } from "../languages/facts/tools.ts";
import type { Sources } from "./sources.ts";

type Seen = { problems: readonly Problem[]; sources: Sources };

const MAX_MESSAGE_LENGTH = 240;
const MAX_SHOWN = 20;

/** The problems that a change brought. One that only moved, even to another file, is not among them. */
export function addedProblems(before: Seen, after: Seen): Problem[] {
  // Numbers in a message are often lines or counts, which shift with any edit.
  const kind = ({ rule, message }: Problem): string => `${rule}\0${message.replace(/\d+/g, "0")}`;
  const keys = [
    (problem: Problem, { sources }: Seen) =>
      `${kind(problem)}\0${problem.file}\0${sources.code(problem.file, problem.line)}`,
    (problem: Problem) => `${kind(problem)}\0${problem.file}`,
    kind,
  ];
  let [gone, added] = [[...before.problems], [...after.problems]];
  for (const key of keys) {
    // Problems with equal keys cancel out, one for one.
    const unmatched = groupBy(gone, (problem) => key(problem, before));
    added = added.filter((problem) => !unmatched.get(key(problem, after))?.pop());
    gone = [...unmatched.values()].flat();
  }
  if (gone.length === 0) return added;

  // Mending one problem, such as a syntax error, can uncover old ones. Then only new code is to blame.
  return added.filter(({ file, line }) => {
    const code = after.sources.code(file, line);
    return !before.sources.lines(file).some((old) => old.trim() === code);
  });
}

export function showProblems(problems: readonly Problem[]): string {
  const show = ({ file, line, rule, message }: Problem): string =>
    `${file}:${line}: ${clip(firstLine(message), MAX_MESSAGE_LENGTH)} [${rule}]`;
  const rest = problems.length - MAX_SHOWN;
  return [...problems.slice(0, MAX_SHOWN).map(show), ...(rest > 0 ? [`[and ${rest} more]`] : [])].join("\n");
}
