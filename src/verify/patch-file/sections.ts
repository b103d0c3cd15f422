/** The part of a patch that changes one file. Its text is held one byte to a character. */
export type PatchSection = {
  /** As the patch spells them, prefix included. Null for the side on which there is no file. */
  oldName: string | null;
  newName: string | null;
  /** git's own header, or nothing for a plain diff. */
  header: string[];
  hunks: string[];
  /** It says only that a binary file differs. */
  lacksContent: boolean;
  /** `diff -N` made it from two folders, so each name starts with its folder's. */
  comparesFolders?: boolean;
};

type Cursor = { lines: readonly string[]; at: number };

const BINARY = /^(GIT binary patch|(literal|delta) \d+|[A-Za-z]\S{5,}|)$/;
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const GIT_HEADER = /^(index|(old|new|new file|deleted file) mode|(dis)?similarity index|(rename|copy) (from|to)) /;
const EPOCH = /\t(1970-01-01|1969-12-31|Thu Jan {2}1 .* 1970$)/;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Whatever lies between the sections, such as mail headers or a Markdown fence, is passed over. */
export function readSections(bytes: Buffer): PatchSection[] {
  const cursor = { lines: linesOf(bytes), at: 0 };
  const sections: PatchSection[] = [];
  while (cursor.at < cursor.lines.length) {
    const section = takeSection(cursor);
    if (section) sections.push(section);
    else cursor.at++;
  }
  return sections;
}

function takeSection(cursor: Cursor): PatchSection | null {
  const isGit = cursor.lines[cursor.at]?.startsWith("diff --git ");
  const header = isGit ? [cursor.lines[cursor.at++] ?? "", ...takeMatching(GIT_HEADER, cursor)] : [];
  const [old = "", now = ""] = cursor.lines.slice(cursor.at, cursor.at + 2);
  if (old.startsWith("--- ") && now.startsWith("+++ ")) {
    cursor.at += 2;
    const names = { oldName: nameIn(old), newName: nameIn(now), comparesFolders: EPOCH.test(old) };
    return { ...names, header: isGit ? [...header, old, now] : [], hunks: takeHunks(cursor), lacksContent: false };
  }
  const lacksContent = takeMatching(/^Binary files .* differ$/, cursor).length > 0;
  const binary = isGit && old === "GIT binary patch" ? [...takeMatching(BINARY, cursor), ""] : [];
  if (!isGit && !lacksContent) return null;
  return { ...namesInHeader(header), header: [...header, ...binary], hunks: [], lacksContent };
}

function takeMatching(pattern: RegExp, cursor: Cursor): string[] {
  const start = cursor.at;
  while (cursor.at < cursor.lines.length && pattern.test(cursor.lines[cursor.at] ?? "")) cursor.at++;
  return cursor.lines.slice(start, cursor.at);
}

function linesOf(bytes: Buffer): string[] {
  // Windows PowerShell saves redirected output as UTF-16.
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text = (isUtf16 ? Buffer.from(bytes.toString("utf16le")) : bytes)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "");
  if (!text.trimEnd().includes("\n")) return text.replace(/\r?\n$|\r$/, "").split("\r");
  // Not `^` under the m flag, for which every lone CR would begin a line.
  const isSavedWithCrlf = /(?:^|\n)(diff --git|\+\+\+) [^\n]*\r\n/.test(text);
  return text
    .replace(/\r?\n$/, (end) => (isSavedWithCrlf ? "" : end.slice(0, -1)))
    .split(isSavedWithCrlf ? /\r?\n/ : "\n");
}

/** Goes by each hunk's own line counts, so that a removed line that starts with `--` is no header. */
function takeHunks(cursor: Cursor): string[] {
  const { lines, at: start } = cursor;
  for (let match = HUNK.exec(lines[cursor.at] ?? ""); match; match = HUNK.exec(lines[cursor.at] ?? "")) {
    let [old, now] = [Number(match[1] ?? 1), Number(match[2] ?? 1)];
    for (cursor.at++; cursor.at < lines.length; cursor.at++) {
      const mark = lines[cursor.at]?.[0];
      if (mark === "\\") continue;
      if (old <= 0 && now <= 0) break;
      if (mark !== "+") old--;
      if (mark !== "-") now--;
    }
  }
  return lines.slice(start, cursor.at);
}

function nameIn(line: string): string | null {
  const name = unquote(line.slice("--- ".length).split("\t", 1)[0]?.trimEnd() ?? "");
  return name === "/dev/null" || EPOCH.test(line) ? null : name;
}

/** For a rename, a change of mode, or an empty or binary file. */
function namesInHeader([first = "", ...rest]: readonly string[]): Pick<PatchSection, "oldName" | "newName"> {
  const both = first.slice("diff --git ".length);
  const field = (name: RegExp): string | undefined => rest.find((line) => name.test(line))?.replace(name, "");
  const [from, to] = [field(/^(rename|copy) from /), field(/^(rename|copy) to /)];
  const [oldPrefix = "", newPrefix = ""] = /^"?a\//.test(both) ? ["a/", "b/"] : [];
  if (from && to) return { oldName: oldPrefix + unquote(from), newName: newPrefix + unquote(to) };
  const half = Math.floor(both.length / 2);
  return {
    oldName: field(/^new file mode /) ? null : unquote(both.slice(0, half)),
    newName: field(/^deleted file mode /) ? null : unquote(both.slice(half + 1)),
  };
}

function unquote(name: string): string {
  const unescaped = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  const bytes = /^".*"$/.test(name) ? name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped) : name;
  return Buffer.from(bytes, "latin1").toString();
}
