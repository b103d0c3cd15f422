import { dirname } from "node:path";
import { named, type SymbolRules } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: {
    method_declaration: named("function"),
    constructor_declaration: named("function"),
    class_declaration: named("type"),
    interface_declaration: named("type"),
    enum_declaration: named("type"),
    record_declaration: named("type"),
    annotation_type_declaration: named("type"),
    field_declaration: (node) => {
      const name = node.childForFieldName("declarator")?.childForFieldName("name");
      return name ? { kind: "value", name, body: null } : null;
    },
  },
  imports: {
    import_declaration: (node) => [{ module: node.firstNamedChild?.text ?? "", names: [] }],
  },
  /** The import names a class, or a member of one. */
  resolve({ module }, _from, files) {
    const path = module.replaceAll(".", "/");
    return [path, dirname(path)].flatMap((stem) => files.endingWith(`${stem}.java`)).slice(0, 1);
  },
};
