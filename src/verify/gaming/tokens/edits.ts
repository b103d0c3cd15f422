import { type FileChange, type Patch, textOf } from "../../../core/patch.ts";
import { languageOf } from "../../../languages/index.ts";
import { MAX_PARSED_FILE_SIZE } from "../../../languages/parse.ts";
import { tokenize } from "../../../languages/tokens.ts";
import { matchLines } from "../../../syntax/changes.ts";
import { shapeOf, statementsOf, type Token } from "../../../syntax/tokens.ts";
import { productChanges } from "../edits.ts";

/** `shape` has `§` for each literal. `isChanged` where the other version lacks one of its lines. */
export type TokenStatement = { tokens: Token[]; shape: string; line: number; isChanged: boolean };

export type TokenFinding = { rule: string; statement: TokenStatement; what: string };

/** A changed file, as tokens. */
export type TokenEdit = {
  path: string;
  oldText: string;
  text: string;
  before: TokenStatement[];
  after: TokenStatement[];
};

/** Prose and data hold no conditions, and may honestly hold whatever a test does. */
const NO_CODE =
  /\.(md|markdown|rst|adoc|txt|json\w?|ya?ml|toml|ini|cfg|conf|properties|env|csv|tsv|xml|svg|css|po|lock|sum|mod|map|log)$|(^|\/)(README|CHANGE\w+|NEWS|LICEN[SC]E|AUTHORS|\.[^/]+)$/i;

/** The changes to code that no grammar reads, and to shell, where a bare word is a value. */
export function changesReadAsTokens(patch: Patch, script: string | null): Patch {
  return productChanges(patch, script).filter(
    (change) =>
      change.after &&
      !NO_CODE.test(change.path) &&
      !change.after.bytes.includes(0) &&
      (!hasGrammar(change) || languageOf(change.path)?.files.hasBareWords),
  );
}

export function hasGrammar({ path, before, after }: FileChange): boolean {
  return languageOf(path) !== null && [before, after].every((state) => textOf(state).length <= MAX_PARSED_FILE_SIZE);
}

export function readTokenEdit({ path, before, after }: FileChange): TokenEdit {
  const [oldText, text] = [textOf(before), textOf(after)];
  const twins = matchLines(oldText, text);
  const read = (code: string, kept: ReadonlySet<number>): TokenStatement[] =>
    statementsOf(tokenize(code, path)).map((tokens) => ({
      tokens,
      shape: shapeOf(tokens),
      line: (tokens.find(({ line }) => !kept.has(line)) ?? tokens[0])?.line ?? 1,
      isChanged: tokens.some(({ line }) => !kept.has(line)),
    }));
  return {
    path,
    oldText,
    text,
    before: read(oldText, new Set(twins.map(([old]) => old))),
    after: read(text, new Set(twins.map(([, now]) => now))),
  };
}
