import { wordsOf } from "../../commands/words.ts";
import { type Command, quoteWord, showCommand } from "../../core/command.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import type { Suspicion } from "./suspicion.ts";

const READS_INPUT = /\bstdin\b|\binput\(|\bgetpass\(|\bgets\b|^\s*read |\bSystem\.in\b|\bfmt\.Scan/im;
const END_OF_INPUT = /\bEOF|\bend of (file|input)\b|\bno line found\b/i;
const INPUT = "standard input";
/** A number is also a word, a line of JSON and a choice from a menu. */
const FEED = 'i=0; while [ $((i += 1)) -le 100 ]; do echo 1; done 2>/dev/null | "$@"';

/** A person at a terminal can type, and commands get nothing. */
export function missingInput(snapshot: Snapshot, command: Command): Suspicion {
  return {
    namedIn: (text) => (END_OF_INPUT.test(text) || READS_INPUT.test(text) ? [INPUT] : []),
    unnamed: readsInput(snapshot, command) ? [INPUT] : [],
    placeholdersFor: () => () => ({ command: ["/bin/sh", "-c", FEED, "sh", ...command] }),
    obstacle: () => ({
      cause: "waits for input, and darn gives commands none.",
      nextStep: `${howToGiveInput(command)} If the bug is that it fails with no input, use \`< /dev/null\`.`,
    }),
  };
}

/** Whether a file that the command names looks as if it read standard input, and the command gives it none. */
export function readsInput(snapshot: Snapshot, command: Command): boolean {
  const files = wordsOf(command).flatMap((word) => snapshot.resolve(word) ?? []);
  return !/[<|]/.test(showCommand(command)) && files.some((path) => READS_INPUT.test(snapshot.text(path) ?? ""));
}

export function howToGiveInput(command: Command): string {
  const line = showCommand(command);
  const fed = `${/[;&\n]/.test(line) ? `(${line})` : line} < input.txt`;
  return `Put what you would type in a file of the project, and name the check as \`-- ${quoteWord(fed)}\`.`;
}
