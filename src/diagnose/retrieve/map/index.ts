import type { Definition } from "../../../languages/definitions.ts";
import { type CodeIndex, countWithin } from "../store/code-index.ts";
import { filesByWorth } from "./file-worth.ts";

/** `lineage` is a definition after those that it stands in. */
type MapEntry = { path: string; lineage: Definition[]; worth: number };

const MAX_IN_FOCUS = 10;
const MIN_TOKENS_PER_FILE = 40;
const TERMS_TO_PARSE = 250_000;
const WORTH = { usedByFocus: 3, privateOrValue: 0.4 };

/** Signatures and summaries, grouped by file, of the definitions that matter most to the files in `focus`. */
export async function drawMap(index: CodeIndex, focus: readonly string[], tokens: number): Promise<string> {
  const focused = focus.flatMap((path) => index.byPath.get(path) ?? []).slice(0, MAX_IN_FOCUS);
  const worth = await filesByWorth(index, focused);
  const candidates = [...worth.keys()].slice(0, Math.ceil(tokens / MIN_TOKENS_PER_FILE));
  const files = candidates.slice(0, countWithin(candidates, TERMS_TO_PARSE));
  const usedByFocus = new Set(focused.flatMap((file) => index.text(file).match(/[\w$]+/g) ?? []));

  const entries: MapEntry[][] = [];
  for (const file of files) {
    const { definitions } = await index.outline(file);
    entries.push(entriesOf(file.path, definitions, worth.get(file) ?? 0, usedByFocus));
  }
  const bareNames = candidates.map(({ path }) => ({ path, lineage: [], worth: 0 }));
  const chosen = fit([...entries.flat().sort((a, b) => b.worth - a.worth), ...bareNames], tokens);
  return candidates
    .flatMap(({ path }) => {
      const shown = chosen.get(path);
      return shown ? [path, ...[...shown].sort((a, b) => a.line - b.line || a.depth - b.depth).map(lineFor)] : [];
    })
    .join("\n");
}

/** Each further definition of a file is worth less, so that one long file cannot fill the map. */
function entriesOf(
  path: string,
  definitions: readonly Definition[],
  fileWorth: number,
  used: ReadonlySet<string>,
): MapEntry[] {
  const around: Definition[] = [];
  const entries = definitions.map((definition) => {
    const { name, kind, depth, line, endLine } = definition;
    around.splice(depth, Infinity, definition);
    const use = used.has(name) ? WORTH.usedByFocus : 1;
    const kindWorth = kind === "value" || name.startsWith("_") ? WORTH.privateOrValue : 1;
    return { path, lineage: [...around], worth: (use * kindWorth * Math.log(3 + endLine - line)) / (1 + depth) };
  });
  return entries
    .sort((a, b) => b.worth - a.worth)
    .map((entry, place) => ({ ...entry, worth: (entry.worth * fileWorth) / Math.sqrt(place + 1) }));
}

/** Takes each entry in turn, if what it adds still fits. */
function fit(entries: readonly MapEntry[], tokens: number): Map<string, Set<Definition>> {
  const chosen = new Map<string, Set<Definition>>();
  let left = tokens;
  for (const { path, lineage } of entries) {
    const shown = chosen.get(path);
    const added = lineage.filter((definition) => !shown?.has(definition));
    const cost = tokensIn([...(shown ? [] : [path]), ...added.map(lineFor)]);
    if (cost > left) continue;
    left -= cost;
    chosen.set(path, new Set([...(shown ?? []), ...added]));
  }
  return chosen;
}

function lineFor({ depth, line, signature, summary }: Definition): string {
  return `${"  ".repeat(depth + 1)}${line}: ${signature}${summary && `  # ${summary}`}`;
}

/** A cautious count: three bytes to a token, which also allows a whole token for each Chinese character. */
function tokensIn(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + (Buffer.byteLength(line) + 1) / 3, 0);
}
