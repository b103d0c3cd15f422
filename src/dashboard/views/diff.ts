import { diffWordsWithSpace } from "diff";
import { html } from "hono/html";
import { clip } from "../../core/text.ts";
import { grouped } from "./format.ts";
import type { Html, Markup } from "./page.ts";

type DiffLine = { kind: "hunk" | "same" | "added" | "removed"; before?: number; after?: number; text: string };

const MAX_LINES = 3000;
const MAX_LINE_LENGTH = 2000;
/** Lines that differ in more words than this are easier to read whole. */
const MAX_WORD_EDITS = 16;

/** A diff from git, as a table for each file. It is read by line and not parsed, since masking may upset its counts. */
export function diffView(diff: string): Markup {
  const lines = diff.replace(/\n$/, "").split(/\r?\n/);
  const files: string[][] = [];
  for (const line of lines.slice(0, MAX_LINES)) {
    if (line.startsWith("diff --git ")) files.push([]);
    files.at(-1)?.push(clip(line, MAX_LINE_LENGTH));
  }
  const rest = lines.length - MAX_LINES;
  return [
    files.map(fileView),
    rest > 0 && html`<p class="muted">${grouped(rest)} more lines are in the patch file.</p>`,
  ];
}

function fileView(texts: readonly string[]): Html {
  const firstHunk = texts.findIndex((text) => text.startsWith("@@") || text === "GIT binary patch");
  const header = firstHunk === -1 ? texts : texts.slice(0, firstHunk);
  const isBinary = texts[firstHunk] === "GIT binary patch";
  const lines = isBinary ? [] : numbered(texts.slice(header.length));
  const notes = [...header.filter((text) => /^(new|deleted|old|rename) /.test(text)), ...(isBinary ? ["binary"] : [])];
  const count = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
  const name = header[0]?.replace(/^diff --git "?a\/(.*?)"? "?b\/.*$/, "$1");
  return html`<figure class="source">
    <figcaption><code>${name}</code><span class="muted">${notes.join(", ")}</span><span class="good">+${count("added")}</span><span class="bad">−${count("removed")}</span></figcaption>
    <table>${lines.map((line, index) => lineRow(line, counterpartOf(lines, index)))}</table>
  </figure>`;
}

function numbered(texts: readonly string[]): DiffLine[] {
  let [before, after] = [0, 0];
  return texts.map((line): DiffLine => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const text = line.slice(1);
    if (line.startsWith("+")) return { kind: "added", after: after++, text };
    if (line.startsWith("-")) return { kind: "removed", before: before++, text };
    return line.startsWith(" ")
      ? { kind: "same", before: before++, after: after++, text }
      : { kind: "hunk", text: line };
  });
}

/** The other half of a change that replaces just one line. */
function counterpartOf(lines: readonly DiffLine[], index: number): DiffLine | undefined {
  const first = lines[index]?.kind === "added" ? index - 1 : index;
  const [above, removed, added, below] = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.kind);
  const isPair = removed === "removed" && added === "added" && above !== removed && below !== added;
  return isPair ? lines[first === index ? index + 1 : first] : undefined;
}

function lineRow({ kind, before, after, text }: DiffLine, counterpart: DiffLine | undefined): Html {
  const words = counterpart && diffWordsWithSpace(counterpart.text, text, { maxEditLength: MAX_WORD_EDITS });
  const marked = words?.map(({ added, removed, value }) => (added ? html`<mark>${value}</mark>` : !removed && value));
  const sign = { added: "+", removed: "−", same: "", hunk: "" }[kind];
  return html`<tr class="${kind}"><td class="line">${before}</td><td class="line">${after}</td><td class="sign">${sign}</td><td>${marked ?? text}</td></tr>`;
}
