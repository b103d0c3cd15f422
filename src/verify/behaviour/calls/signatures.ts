import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { type Term, termOf } from "./terms.ts";

/** `keys` are the names that it is taken apart into, as with `{ size = 1 }`. */
export type NamedParameter = { name: string; fallback: Term | null; keys: string[]; isRest: boolean };

/** What a caller can pass, without a method's own object. */
export function signatureOf(definition: Node): NamedParameter[] {
  return partsOf(field(definition, "parameters")).flatMap((parameter) => {
    const keys = within(parameter, "shorthand").map(({ text }) => text);
    const name =
      keys.length > 0 ? "options" : /^[\s*.]*(?:(?:private|public|readonly) )*([\w$]+)/.exec(parameter.text)?.[1];
    const fallback = is(parameter, "name") ? null : field(parameter, "value", "right");
    if (!name || /^(self|cls|this)$/.test(name)) return [];
    return { name, fallback: fallback && termOf(fallback), keys, isRest: /^[*.]/.test(parameter.text) };
  });
}
