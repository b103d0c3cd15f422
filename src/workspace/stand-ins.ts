import { type FileState, type Patch, textOf } from "../core/patch.ts";
import { MASK } from "../core/secrets/index.ts";
import { OTHER_QUOTED_VALUES } from "../languages/other/files.ts";
import { quotesItsStrings, STRING_OR_COMMENT } from "./secret-files.ts";

const LITERAL = new RegExp(`${STRING_OR_COMMENT.source}|\\b\\d\\w*`, "g");
const HAS_KEYS = /\.(?:ya?ml|toml|ini|properties|cfg|tfvars|sh|env\.\w+)$/i;
const KEY = /^[ \t]*(?:\[[\w. -]+\]$|(?:export )?[\w.-]{1,39}(?::(?= |$)| ?=))/;

/** A secret file without its values. It keeps its keys where that is safe, so that a program can still load it. */
function withoutValues(path: string, text: string): string {
  if (/\.json$/i.test(path) || quotesItsStrings(path) || OTHER_QUOTED_VALUES.test(path)) {
    return text.replace(LITERAL, (part, at: number) => {
      if (/^[#/]/.test(part)) return "";
      if (/^\d/.test(part)) return "0";
      return /^ ?(?::|=>)/.test(text.slice(at + part.length, at + part.length + 3)) ? part : `"${MASK}"`;
    });
  }
  const keys = (HAS_KEYS.test(path) ? text.split(/\r?\n/) : []).flatMap((line) => {
    const key = KEY.exec(line)?.[0];
    if (key === undefined || (key === line && line.endsWith("="))) return [];
    return key === line ? `${line}\n` : `${key}${/:$| =$/.test(key) ? " " : ""}"${MASK}"\n`;
  });
  return `# ${MASK}\n${keys.join("")}`;
}

export function standInFor(path: string, real: FileState): FileState {
  return { ...real, bytes: Buffer.from(withoutValues(path, textOf(real))) };
}

/** A patch to be read and not applied: of a withheld file it says only that it changed. */
export function withoutWithheld(patch: Patch, isWithheld: (path: string) => boolean): Patch {
  const saying = (state: FileState | null, side: string): FileState | null =>
    state && { ...state, bytes: Buffer.from(`# ${side}: ${MASK}\n`) };
  return patch.map((change) =>
    isWithheld(change.path)
      ? { ...change, before: saying(change.before, "before"), after: saying(change.after, "after") }
      : change,
  );
}
