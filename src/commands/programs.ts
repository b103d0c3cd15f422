import { resolve } from "node:path";
import { actionsOf, parseShellLine, type ShellWord } from "../languages/shell/command-line.ts";
import { expandWord } from "./steps.ts";
import { foundBy, UNKNOWN } from "./wrappers.ts";

/** A command that would be started. `input` is the text that it is fed, where the line says so. */
export type StartedCommand = { words: string[]; cwd: string; input?: string };

/** The name under which a function that starts copies of itself is reported. */
export const FORK_BOMB = "(fork bomb)";
/** What `$TMPDIR` and `mktemp` are taken to give. It is the command's own, with or without a sandbox. */
export const SCRATCH = "/tmp/scratch-of-the-command";

/** What a shell line would run, in order, with `>` as `tee`. It follows `cd` and plain assignments. */
export async function commandsOfShell(line: string, start: string, home: string): Promise<StartedCommand[]> {
  const root = await parseShellLine(line);
  const variables = new Map(Object.entries({ HOME: home, PWD: start, TMPDIR: SCRATCH }));
  const textOf = (word: ShellWord): string => expandWord(word, (expansion) => valueOfExpansion(expansion, variables));
  const textsOf = (words: ShellWord[]): string[] =>
    words.flatMap((word, at) => (at === 0 && word.source.startsWith("$") ? textOf(word).split(" ") : textOf(word)));
  /** A `cd` in a subshell ends with it. */
  const moves: { until: number; back: string }[] = [];
  const folderAt = (offset: number): string => {
    while ((moves.at(-1)?.until ?? Number.POSITIVE_INFINITY) <= offset)
      variables.set("PWD", moves.pop()?.back ?? start);
    return variables.get("PWD") ?? start;
  };

  return (root ? actionsOf(root) : []).flatMap((action): StartedCommand | [] => {
    const cwd = folderAt(action.start);
    if (action.kind === "fork-bomb") return { words: [FORK_BOMB], cwd };
    if (action.kind === "write") return { words: ["tee", textOf(action.file)], cwd };
    if (action.kind !== "run") {
      variables.set(action.name, action.kind === "loop" ? itemOf(textOf(action.value)) : textOf(action.value));
      return [];
    }
    const words = textsOf(action.words);
    if (words[0] === "cd" || words[0] === "pushd") {
      moves.push({ until: action.scopeEnd, back: cwd });
      variables.set("PWD", pathOf(words.slice(1).find((word) => !word.startsWith("-")) ?? home, cwd));
    }
    return { words, cwd, input: action.input ? textOf(action.input) : printedBy(textsOf(action.pipedFrom ?? [])) };
  });
}

/** The absolute path that a word names. `folder/*` counts as the folder. */
export function pathOf(word: string, cwd: string): string {
  const path = word.replace(/(^|\/)(\*{1,2}|\{\*,\.\*\})\/?$/, "$1.");
  return path.startsWith(UNKNOWN) ? `/${UNKNOWN}/${path}` : resolve(cwd, path);
}

function valueOfExpansion(expansion: string, variables: ReadonlyMap<string, string>): string {
  if (/^(\$\(|`)mktemp\b/.test(expansion)) return `${SCRATCH}/new`;
  const asVariable = expansion.replace(/^~$/, "$HOME").replace(/^(\$\(|`)pwd.$/, "$PWD");
  return variables.get(/^\$\{?(\w+)(?:\}|:?[-?].*)?$/s.exec(asVariable)?.[1] ?? "") ?? UNKNOWN;
}

/** A loop over `*` takes one entry at a time, and often only some of them. */
function itemOf(list: string): string {
  return list.replace(/\*\/?$/, `some${UNKNOWN}`);
}

function printedBy([program, ...args]: readonly string[]): string | undefined {
  if (program === "find") return foundBy(args).join(" ");
  return program === "echo" || program === "printf" ? args.join(" ") : undefined;
}
