import { partnerOf } from "../../syntax/tokens.ts";
import { adds, type FileDiff, isIndentation, type TokenChange } from "./changes.ts";
import { codeOf, type DiffToken, isLineStart } from "./tokens.ts";

const OPERATOR = /^([-+*/%<>]|\*\*|\/\/|[=!]==?|[<>]=|&&|\|\||and|or)$/;
const LEAVES = /^(return|raise|break|continue)$/;
const STANDS_APART = /^(return|def|class|async|@)$/;
const MAX_TRIED = 4;

/** The patched tokens, but for one bracket or line that stands elsewhere. `how` completes "… could also". */
type OtherPlacement = { line: number; how: string; tokens: DiffToken[] };

/** A syntax error says that a bracket or an indent is wrong, and not always where it belongs. */
export function otherPlacements(diff: FileDiff): { path: string; line: number; how: string; text: string }[] {
  const placements = diff.changes.flatMap((change) => {
    const [[old], [now]] = [change.removed, change.added];
    if (!old || !now || !isIndentation(change)) return otherClosings(change, diff);
    return [otherIndents, longerBlock].flatMap((place) => place(old, now, change.to, diff.after));
  });
  return placements.slice(0, MAX_TRIED).map((it) => ({ ...it, path: diff.path, text: diff.textOf(it.tokens) }));
}

function otherClosings(change: TokenChange, diff: FileDiff): OtherPlacement[] {
  const [closer] = change.added;
  if (!closer || !adds(change, /^[)\]]$/)) return [];
  const rest = diff.after.toSpliced(change.to, 1);
  const first = rest.findIndex(({ line }) => line === closer.line);
  const end = rest.findLastIndex(({ line, text }) => line === closer.line && !/^[:;{]$/.test(text)) + 1;
  const places = rest.slice(first, end + 1).map((_, offset) => first + offset);
  return [...new Set([...places, end])].flatMap((at) => {
    const tokens = rest.toSpliced(at, 0, closer);
    const opener = partnerOf(tokens, at);
    // What a statement's own call returns is not used, so its bracket can only close at the end.
    const endsStatement = /^[\w .]+$/.test(codeOf(tokens.slice(first, opener))) && tokens[first]?.text !== "return";
    const fits = at === end || (OPERATOR.test(rest[at]?.text ?? "") && !endsStatement);
    const isElsewhere = codeOf(tokens.slice(first, end + 1)) !== codeOf(diff.after.slice(first, end + 1));
    const how = at === end ? "close the bracket at its end" : `close the bracket before \`${rest[at]?.text}\``;
    return fits && opener >= first && isElsewhere ? { line: closer.line, how, tokens } : [];
  });
}

/** A line that stood between two levels may belong to either. One that stood at a level may have been right. */
function otherIndents(old: DiffToken, now: DiffToken, to: number, after: DiffToken[]): OtherPlacement[] {
  // A tab's width is anyone's guess.
  if (old.text.includes("\t") !== now.text.includes("\t") && widthOf(old) > 0 && widthOf(now) > 0) return [];
  const levels = after.slice(0, to).filter(isLineStart).map(widthOf);
  const open = levels.filter((level, index) => levels.slice(index).every((later) => later >= level));
  const nearest = [open.findLast((it) => it <= widthOf(old)), open.find((it) => it >= widthOf(old))];
  const passed = open.filter((it) => (it - widthOf(old)) * (it - widthOf(now)) < 0);
  return [...new Set([...nearest, ...passed])].flatMap((width) => {
    if (width === undefined || width === widthOf(now)) return [];
    const indent = (now.text.includes("\t") ? "\t" : " ").repeat(width);
    return { line: now.line, how: `be indented by ${width}`, tokens: after.with(to, { ...now, text: `\n${indent}` }) };
  });
}

/** Where a block was not indented at all, the line after it may belong to it too. */
function longerBlock(old: DiffToken, now: DiffToken, to: number, after: DiffToken[]): OtherPlacement[] {
  if (widthOf(now) <= widthOf(old)) return [];
  const top = after.slice(0, to).findLastIndex((token) => isLineStart(token) && widthOf(token) < widthOf(now));
  const [header, keyword, name] = after.slice(top, top + 3);
  const at = after.findIndex((token, index) => index > to && isLineStart(token));
  const next = after[at];
  if (header?.text !== old.text || next?.text !== old.text || next.lead.includes("\n")) return [];
  const usesIt =
    /^(def|class)$/.test(keyword?.text ?? "") &&
    after.some(({ line, text }) => line === next.line && text === name?.text);
  if (usesIt || LEAVES.test(after[to + 1]?.text ?? "") || STANDS_APART.test(after[at + 1]?.text ?? "")) return [];
  return [
    { line: next.line, how: `be indented by ${widthOf(now)}`, tokens: after.with(at, { ...next, text: now.text }) },
  ];
}

function widthOf({ text }: DiffToken): number {
  return text.length - 1;
}
