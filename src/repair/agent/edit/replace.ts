import { bomOf, withoutBom } from "../../../core/file-text.ts";
import { lineAt, listOf } from "../../../core/text.ts";
import { ToolError } from "../tools/tool.ts";
import { applySplice, indentOf, type LineSplice, splitLines } from "./lines.ts";
import { explainMiss } from "./near-misses.ts";
import { reindenter } from "./reindent.ts";

/** `line` is where the change begins, and `lineCount` how many lines it now covers. */
type Replaced = { text: string; line: number; lineCount: number };

/** Replaces the one place where `old` stands. Leniency only finds that place; nothing outside it changes. */
export function replaceOnce(text: string, old: string, replacement: string): Replaced {
  const bom = bomOf(text);
  const lines = splitLines(text.slice(bom.length));
  const file = lines.map((line) => line.text);
  const [sought, fresh] = [plain(old), plain(replacement)];

  const splice = findExactly(file, sought, fresh) ?? findLeniently(file, sought, fresh);
  if (!splice) throw new ToolError(explainMiss(file, sought, fresh));
  return { text: bom + applySplice(lines, splice), line: splice.start + 1, lineCount: splice.after.length };
}

/** New content for a whole file, in the old one's byte order mark and line endings. */
export function replaceAll(text: string, content: string): string {
  if (text === "") return content;
  const bom = bomOf(text);
  const lines = splitLines(text.slice(bom.length));
  return (
    bom + applySplice(lines, { start: 0, before: lines.map((line) => line.text), after: plain(content).split("\n") })
  );
}

function plain(text: string): string {
  return withoutBom(text).replaceAll("\r\n", "\n");
}

function findExactly(file: readonly string[], old: string, fresh: string): LineSplice | null {
  const text = file.join("\n");
  const offsets: number[] = [];
  for (let at = text.indexOf(old); at !== -1 && offsets.length < 50; at = text.indexOf(old, at + 1)) offsets.push(at);
  const [offset] = offsets;
  if (offset === undefined) return null;
  if (offsets.length > 1) throw ambiguity(offsets.map((at) => lineAt(text, at)));

  const from = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const lineEnd = text.indexOf("\n", offset + old.length);
  const [prefix, suffix] = [
    text.slice(from, offset),
    text.slice(offset + old.length, lineEnd === -1 ? undefined : lineEnd),
  ];
  // Where `old` holds only part of its line's indentation, the lines added around it are short by as much.
  const lacksIndent = prefix !== "" && prefix.trim() === "" && !old.trimEnd().includes("\n");
  const isRelative = indentOf(old) !== "" || fresh.includes(`\n${old.trimEnd()}`);
  const shifted = lacksIndent && isRelative ? fresh.replace(/\n(?=.)/g, `\n${prefix}`) : fresh;
  return {
    start: lineAt(text, offset) - 1,
    before: (prefix + old + suffix).split("\n"),
    after: (prefix + shifted + suffix).split("\n"),
  };
}

function findLeniently(file: readonly string[], old: string, fresh: string): LineSplice | null {
  const wholeLines = (text: string): string[] =>
    text.trim()
      ? text
          .replace(/^(\s*\n)+/, "")
          .trimEnd()
          .split("\n")
      : [];
  const before = wholeLines(old);
  const [keys, sought] = [file.map(looseKey), before.map(looseKey)];
  const starts = [...keys.keys()].filter((start) => sought.every((key, index) => keys[start + index] === key));
  const [start] = starts;
  if (start === undefined || before.length === 0) return null;
  if (starts.length > 1) throw ambiguity(starts.map((index) => index + 1));
  const adapt = reindenter(before, file.slice(start, start + before.length), file);
  return { start, before, after: wholeLines(fresh), adapt };
}

function looseKey(line: string): string {
  return line.trim().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function ambiguity(lines: readonly number[]): ToolError {
  return new ToolError(
    `Nothing was changed: \`old\` matches more than one place, at lines ${listOf(lines.map(String), 20)}. Add neighbouring lines to it so that only one matches.`,
  );
}
