import { dirname, join } from "node:path";
import type { Node } from "../../syntax/grammar.ts";
import { type Imported, named, type SymbolRules } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: {
    function_item: (node) => {
      const naming = named("function")(node);
      const block = node.parent?.parent;
      const type = block?.type === "impl_item" ? block.childForFieldName("type") : null;
      return naming && { ...naming, owner: (type?.childForFieldName("type") ?? type)?.text };
    },
    function_signature_item: named("function"),
    macro_definition: named("function"),
    struct_item: named("type"),
    enum_item: named("type"),
    union_item: named("type"),
    trait_item: named("type"),
    type_item: named("type"),
    const_item: named("value"),
    static_item: named("value"),
  },
  imports: {
    use_declaration: (node) => node.childrenForFieldName("argument").map(used),
    mod_item: (node) => {
      const name = node.childForFieldName("name");
      return name && !node.childForFieldName("body") ? [{ module: `self::${name.text}`, names: [] }] : [];
    },
  },
  resolve({ module, names }, from, files) {
    const [start, ...rest] = module.split("::");
    const folder = startFolder(start, from);
    if (folder === null) return [];
    const path = join(folder, ...rest.map((segment) => (segment === "super" ? ".." : segment)));
    const stems = [path, ...names.map((name) => join(path, name))];
    return stems.flatMap((stem) => files.firstOf([`${stem}.rs`, join(stem, "mod.rs")]));
  },
};

function used(argument: Node): Imported {
  if (argument.type === "use_wildcard") return { module: argument.firstNamedChild?.text ?? "", names: [] };
  const path = argument.childForFieldName("path");
  if (!path) return { module: argument.text, names: [] };
  if (argument.type === "use_as_clause") return used(path);
  const items = argument.childForFieldName("list")?.namedChildren ?? argument.childrenForFieldName("name");
  return { module: path.text, names: items.flatMap((item) => item.text.match(/^\w+/) ?? []) };
}

/** Where the modules under a path's first segment are kept. Null for another crate. */
function startFolder(start: string | undefined, from: string): string | null {
  const own = /(^|\/)(mod|lib|main)\.rs$/.test(from) ? dirname(from) : from.replace(/\.rs$/, "");
  if (start === "self") return own;
  if (start === "super") return dirname(own);
  return start === "crate" ? (from.match(/^(.*\/)?src\//)?.[0] ?? dirname(from)) : null;
}
