import { dirname, join } from "node:path";
import { callOf } from "../../syntax/calls.ts";
import { is } from "../../syntax/roles.ts";
import { field } from "../../syntax/tree.ts";
import { named, type SymbolRules, unquoted } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: {
    method: named("function"),
    singleton_method: named("function"),
    class: named("type"),
    module: named("type"),
    assignment: (node) => (field(node, "left")?.type === "constant" ? named("value", "left")(node) : null),
  },
  imports: {
    call(node) {
      const { name, args = [] } = callOf(node) ?? {};
      const path = args.at(-1);
      if (!path || !is(path, "string") || !/^(require(_relative)?|autoload|load)$/.test(name?.text ?? "")) return [];
      return [{ module: `${name?.text === "require_relative" ? "./" : ""}${unquoted(path)}`, names: [] }];
    },
  },
  resolve({ module }, from, files) {
    const file = `${module.replace(/\.rb$/, "")}.rb`;
    if (module.startsWith(".")) return files.firstOf([join(dirname(from), file), join(file)]);
    // Only these folders are on the load path: `require "json"` does not mean `lib/shop/json.rb`.
    return files
      .endingWith(file)
      .filter((path) => /(^|\/)(lib|test|spec)\/$|^$/.test(path.slice(0, -file.length)))
      .slice(0, 1);
  },
};
