import { dirname, join } from "node:path";
import type { Node } from "../../syntax/grammar.ts";
import { type Imported, type Naming, named, type SymbolRules, unquoted } from "../facts/symbols.ts";

const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);
const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"];

/** Serves TypeScript too. */
export const symbols: SymbolRules = {
  definitions: {
    function_declaration: named("function"),
    generator_function_declaration: named("function"),
    method_definition: named("function"),
    class_declaration: named("type"),
    abstract_class_declaration: named("type"),
    interface_declaration: named("type"),
    enum_declaration: named("type"),
    type_alias_declaration: named("type"),
    variable_declarator: variable,
    pair: (node) => holder(node.childForFieldName("key"), node.childForFieldName("value")),
    field_definition: (node) => holder(node.childForFieldName("property"), node.childForFieldName("value")),
    public_field_definition: (node) => holder(node.childForFieldName("name"), node.childForFieldName("value")),
    assignment_expression: assignedFunction,
  },
  imports: { import_statement: moduleImport, export_statement: moduleImport, call_expression: requiredModule },
  resolve({ module }, from, files) {
    if (!module.startsWith(".")) return [];
    const path = join(dirname(from), module);
    // TypeScript imports `a.ts` by the name `a.js`.
    const stems = [path.replace(/\.[cm]?jsx?$/, ""), join(path, "index")];
    return files.firstOf([path, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))]);
  },
};

/** A name that is given a function or a class. */
function holder(name: Node | null, value: Node | null): Naming | null {
  if (!name || !value || !(FUNCTIONS.has(value.type) || value.type === "class")) return null;
  return { kind: value.type === "class" ? "type" : "function", name, body: value.childForFieldName("body") };
}

function variable(node: Node): Naming | null {
  const name = node.childForFieldName("name");
  const value = node.childForFieldName("value");
  if (name?.type !== "identifier" || value?.text.startsWith("require(")) return null;
  return holder(name, value) ?? { kind: "value", name, body: null };
}

/** `exports.parse = …`, `Reader.prototype.read = …` and `module.exports = function parse…`. */
function assignedFunction(node: Node): Naming | null {
  const target = node.childForFieldName("left");
  const value = node.childForFieldName("right");
  const ownName = target?.text === "module.exports" ? value?.childForFieldName("name") : null;
  const naming = holder(ownName ?? target?.childForFieldName("property") ?? target, value);
  return naming && { ...naming, owner: target?.text.match(/^(\w+)\.prototype\./)?.[1] };
}

function moduleImport(statement: Node): Imported[] {
  const source = statement.childForFieldName("source");
  if (!source) return [];
  const specifiers = statement.descendantsOfType(["import_specifier", "export_specifier"]);
  return [{ module: unquoted(source), names: specifiers.flatMap((each) => each.firstNamedChild?.text ?? []) }];
}

function requiredModule(call: Node): Imported[] {
  if (!/^(require|import)\(/.test(call.text)) return [];
  const argument = call.childForFieldName("arguments")?.firstNamedChild;
  const isDirect = call.childForFieldName("function")?.childCount === 0 || call.firstChild?.type === "import";
  return isDirect && argument?.type === "string" ? [{ module: unquoted(argument), names: [] }] : [];
}
