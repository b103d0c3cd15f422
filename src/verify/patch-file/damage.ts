import { SetupError } from "../../core/errors.ts";

const SAVE_IT = "Save it straight to a file: `git diff --no-color > fix.diff`.";

/** For a file in which no section was found: what copying did to it, if that shows. */
export function hiddenDiff(bytes: Buffer): SetupError | null {
  const text = bytes.toString();
  if (!text.includes("+++ ")) return null;
  if (text.includes("\x1b[")) return new SetupError("The patch holds a terminal's colour codes.", SAVE_IT);
  return /^[ \t>]+\+\+\+ /m.test(text) ? new SetupError("The patch's lines are indented or quoted.", SAVE_IT) : null;
}

/** For hunks that do not apply: whether copying has changed their spaces. Both are held one byte to a character. */
export function alteredSpaces(path: string, hunks: readonly string[], file: string): SetupError | null {
  const expected = `\n${hunks.join("\n")}`
    .split(/\n@@.*/)
    .map((hunk) => hunk.replace(/\n[+\\][^\n]*/g, "").replace(/\n[- ]/g, "\n"));
  const fitsWithout = (ignored: RegExp): boolean => {
    const text = `\n${file}`.replace(ignored, "");
    return expected.every((lines) => text.includes(lines.replace(ignored, "")));
  };
  if (fitsWithout(/\r/g) || !fitsWithout(/[ \t\r]|\xc2\xa0/g)) return null;
  return new SetupError(`The patch does not apply to ${path}: its spaces or tabs differ from the file's.`, SAVE_IT);
}
