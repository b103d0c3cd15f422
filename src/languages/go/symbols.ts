import { endingsOf } from "../../core/file-finder.ts";
import { named, type SymbolRules, unquoted } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: {
    function_declaration: named("function"),
    method_declaration: (node) => {
      const naming = named("function")(node);
      const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0];
      return naming && { ...naming, owner: receiver?.text };
    },
    type_spec: named("type"),
    type_alias: named("type"),
    const_spec: named("value"),
    var_spec: named("value"),
  },
  imports: {
    import_spec: (node) => node.childrenForFieldName("path").map((path) => ({ module: unquoted(path), names: [] })),
  },
  /** A package is a folder, and its import path is the module's name followed by that folder. */
  resolve({ module }, _from, files) {
    const packages = endingsOf(module)
      .slice(1)
      .map((folder) => files.inFolder(folder).filter((file) => file.endsWith(".go") && !file.endsWith("_test.go")));
    return packages.find((sources) => sources.length > 0) ?? [];
  },
};
