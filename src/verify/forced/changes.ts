import { diffArrays } from "diff";
import { codeOf, type DiffToken, diffTokensOf, isLineStart, linesOf } from "./tokens.ts";

const MAX_DIFFERENCES = 1000;

/** Neighbouring lines that differ. */
type Hunk = { removed: DiffToken[]; added: DiffToken[] };

/** Neighbouring tokens that differ. `from` and `to` are their places among the old tokens and the new. */
export type TokenChange = Hunk & { from: number; to: number; line: number; hunk: Hunk };

/** How two versions of a file differ, apart from layout and comments. A change's `line` counts in the old one. */
export class FileDiff {
  readonly before: DiffToken[];
  readonly after: DiffToken[];
  readonly changes: TokenChange[] = [];
  private readonly tail: string;

  constructor(
    readonly path: string,
    readonly was: string,
    readonly is: string,
  ) {
    this.before = diffTokensOf(path, was).tokens;
    ({ tokens: this.after, tail: this.tail } = diffTokensOf(path, is));
    const keyOf = (line: DiffToken[]): string => line.map(({ key }) => key).join("\0");
    const runs = runsOf(linesOf(this.before), linesOf(this.after), keyOf).flatMap(({ removed, added, isSame }) =>
      withImportsApart(removed, added).flatMap((hunk) =>
        (isSame ? [{ ...hunk, isSame }] : tokenRunsOf(hunk)).map((run) => ({ ...run, hunk })),
      ),
    );
    let [from, to] = [0, 0];
    for (const { removed, added, isSame, hunk } of runs) {
      const isAppended = removed.length === 0 && this.after[to - 1]?.line === added[0]?.line;
      const line = (this.before[isAppended ? from - 1 : from] ?? this.before.at(-1))?.line ?? 1;
      if (!isSame) this.changes.push({ removed, added, from, to, line, hunk });
      from += removed.length;
      to += added.length;
    }
  }

  /** The file with only some of its changes made. */
  textWith(chosen: readonly TokenChange[]): string {
    const tokens = [...this.after];
    for (const change of this.changes.toReversed().filter((it) => !chosen.includes(it))) {
      const { removed, added, from, to } = change;
      const [next, lead] = [tokens[to + added.length], this.before[from + removed.length]?.lead];
      if (next && lead !== undefined) tokens[to + added.length] = { ...next, lead };
      tokens.splice(to, added.length, ...removed);
    }
    return this.textOf(tokens);
  }

  /** What is left to differ once these changes are made. */
  without(made: readonly TokenChange[]): FileDiff {
    return new FileDiff(this.path, this.textWith(made), this.is);
  }

  textOf(tokens: readonly DiffToken[]): string {
    return (tokens.map(({ lead, text }) => lead + text).join("") + this.tail).replace(/^\n/, "");
  }

  oldLine(line: number): DiffToken[] {
    return this.before.filter((token) => token.line === line);
  }
}

export function adds({ removed, added }: Hunk, pattern: RegExp): boolean {
  return removed.length === 0 && pattern.test(codeOf(added));
}

export function isIndentation({ removed, added }: Hunk): boolean {
  return [...removed, ...added].every(isLineStart);
}

type DiffRun<Item> = { removed: Item[]; added: Item[]; isSame: boolean };

function tokenRunsOf({ removed, added }: Hunk): DiffRun<DiffToken>[] {
  // New brackets in a row may each close another repair.
  const runs = runsOf(removed, added, ({ key }) => key).flatMap((run) =>
    adds(run, /^\)( \))+$/) ? run.added.map((token) => ({ ...run, added: [token] })) : run,
  );
  return withOwnClosers(runs);
}

/** In `f(text.decode())` the diff takes the last bracket for the new one, and so would cut the new call in two. */
function withOwnClosers(all: readonly DiffRun<DiffToken>[]): DiffRun<DiffToken>[] {
  const runs = [...all];
  for (let at = 0; at < runs.length; at++) {
    const [call, same, closer] = runs.slice(at, at + 3);
    if (!call || !same || !closer || !adds(call, /\([^)]*$/) || !adds(closer, /^\)$/)) continue;
    if (!same.isSame || same.added.some(({ text }) => text !== ")")) continue;
    const [own, rest] = [same.added.slice(0, 1), [...same.added.slice(1), ...closer.added]];
    runs.splice(at, 3, { ...call, added: [...call.added, ...own] }, { ...same, added: rest });
  }
  return runs;
}

/** Both lists in full, cut into stretches that are the same and stretches that differ. */
function runsOf<Item>(old: Item[], now: Item[], keyOf: (item: Item) => string): DiffRun<Item>[] {
  const parts = diffArrays(old.map(keyOf), now.map(keyOf), { maxEditLength: MAX_DIFFERENCES });
  if (!parts) return [{ removed: old, added: now, isSame: false }];
  const runs: DiffRun<Item>[] = [];
  let [from, to] = [0, 0];
  for (const part of parts) {
    const removed = part.added ? [] : old.slice(from, from + part.count);
    const added = part.removed ? [] : now.slice(to, to + part.count);
    [from, to] = [from + removed.length, to + added.length];
    const isSame = !part.added && !part.removed;
    const last = !isSame && runs.at(-1)?.isSame === false ? runs.pop() : undefined;
    runs.push({ removed: [...(last?.removed ?? []), ...removed], added: [...(last?.added ?? []), ...added], isSame });
  }
  return runs;
}

/** An import that comes or goes is a hunk of its own, whatever else changes on the next line. */
function withImportsApart(removed: DiffToken[][], added: DiffToken[][]): Hunk[] {
  const [longer, shorter] = added.length > removed.length ? [added, removed] : [removed, added];
  const surplus = shorter[0]?.[0]?.isImport ? [] : longer.slice(0, longer.length - shorter.length);
  const end = surplus.findIndex(([first]) => !first?.isImport);
  const imports = end === -1 ? surplus : surplus.slice(0, end);
  const hunkOf = (more: DiffToken[], fewer: DiffToken[]): Hunk =>
    longer === added ? { removed: fewer, added: more } : { removed: more, added: fewer };
  return [
    ...statementsOf(imports).map((it) => hunkOf(it, [])),
    hunkOf(longer.slice(imports.length).flat(), shorter.flat()),
  ];
}

function statementsOf(lines: readonly DiffToken[][]): DiffToken[][] {
  const statements: DiffToken[][] = [];
  for (const line of lines) {
    const last = statements.at(-1);
    if (last && (/[,({]$/.test(codeOf(last)) || /^[)}]/.test(codeOf(line)))) last.push(...line);
    else statements.push([...line]);
  }
  return statements;
}
