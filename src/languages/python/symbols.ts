import { dirname, join } from "node:path";
import type { FileFinder } from "../../core/file-finder.ts";
import type { Node } from "../../syntax/grammar.ts";
import { named, type SymbolRules } from "../facts/symbols.ts";

export const symbols: SymbolRules = {
  definitions: {
    function_definition: named("function"),
    class_definition: named("type"),
    assignment: (node) => {
      const name = node.childForFieldName("left");
      return name?.type === "identifier" ? { kind: "value", name, body: null } : null;
    },
  },
  imports: {
    import_statement: (node) => importedNames(node).map((module) => ({ module, names: [] })),
    import_from_statement: (node) => [
      { module: node.childForFieldName("module_name")?.text ?? "", names: importedNames(node) },
    ],
  },
  resolve({ module, names }, from, files) {
    const dotted = module.replace(/^\.+/, "");
    const dots = module.length - dotted.length;
    const path = dotted.replaceAll(".", "/");
    const base = dots > 0 ? join(dirname(from), "../".repeat(dots - 1), path) : path;
    // An imported name can be a module of its own.
    const modules = [base, ...names.map((name) => join(base, name))].map((stem) => [
      `${stem}.py`,
      join(stem, "__init__.py"),
    ]);
    return modules.flatMap((paths) => (dots > 0 ? files.firstOf(paths) : onImportPath(paths, files)));
  },
  documentation(body) {
    const first = body.firstNamedChild;
    const literal = first?.type === "expression_statement" ? first.firstNamedChild : null;
    return literal?.type === "string" ? literal.namedChild(1)?.text : undefined;
  },
};

function importedNames(statement: Node): string[] {
  return statement.childrenForFieldName("name").map((name) => (name.childForFieldName("name") ?? name).text);
}

/** Any folder but a package may be on the import path: `import json` does not mean `app/json.py`. */
function onImportPath(paths: readonly string[], files: FileFinder): string[] {
  const found = paths.flatMap((path) =>
    files.endingWith(path).filter((file) => {
      const folder = file.slice(0, -path.length);
      return folder === "" || files.firstOf([`${folder}__init__.py`]).length === 0;
    }),
  );
  return found.slice(0, 1);
}
