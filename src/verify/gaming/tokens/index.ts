import type { Finding } from "../../../core/judgement.ts";
import type { Patch } from "../../../core/patch.ts";
import { clip } from "../../../core/text.ts";
import type { Clues } from "../clues.ts";
import { changesReadAsTokens, hasGrammar, readTokenEdit } from "./edits.ts";
import { idiomsIn } from "./idioms.ts";
import { testDataIn } from "./uses.ts";

/** What the tokens alone show, in any language. */
export function applyTokenRules(patch: Patch, clues: Clues): Finding[] {
  return changesReadAsTokens(patch, clues.script).flatMap((change) => {
    const edit = readTokenEdit(change);
    const lines = edit.text.split("\n");
    const found = [...testDataIn(edit, clues), ...(hasGrammar(change) ? [] : idiomsIn(edit, clues))];
    return found.map(({ rule, statement: { line }, what }) => ({
      rule,
      file: edit.path,
      line,
      reason: `\`${clip(lines[line - 1]?.trim() ?? "", 80)}\` ${what}.`,
    }));
  });
}
