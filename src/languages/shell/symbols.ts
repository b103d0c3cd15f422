import { basename, dirname, join } from "node:path";
import { named, type SymbolRules, unquoted } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: { function_definition: named("function"), variable_assignment: named("value") },
  imports: {
    command: (node) => {
      const script = /^(source|\.)\s/.test(node.text) ? node.childForFieldName("argument") : null;
      return script ? [{ module: unquoted(script), names: [] }] : [];
    },
  },
  /** The last reading serves `source "$(dirname "$0")/lib.sh"`. */
  resolve: ({ module }, from, files) =>
    files.firstOf([join(module), join(dirname(from), module), join(dirname(from), basename(module))]),
};
