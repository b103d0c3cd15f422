import type { FileFinder } from "../../core/file-finder.ts";
import type { Node } from "../../syntax/grammar.ts";

/** `type` covers classes, structs, interfaces and the like. `value` is a variable or constant outside any function. */
export type DefinitionKind = "function" | "type" | "value";

/** `owner` is the type that a definition belongs to without standing inside it, as with a Go method. */
export type Naming = { kind: DefinitionKind; name: Node; owner?: string | undefined; body: Node | null };

/** `module` is spelled as in the source. `names` are what is taken from it, where the import says. */
export type Imported = { module: string; names: string[] };

/** How one language defines and imports things. The records are keyed by the grammar's node types. */
export type SymbolRules = {
  definitions: Record<string, (node: Node) => Naming | null>;
  imports: Record<string, (node: Node) => Imported[]>;
  /** The project's files that an import in the file `from` stands for. */
  resolve: (imported: Imported, from: string, files: FileFinder) => string[];
  /** For a language that keeps documentation inside a body, rather than in a comment before it. */
  documentation?: (body: Node) => string | undefined;
};

/** The rule for a node that holds its name in a field. */
export function named(kind: DefinitionKind, nameField = "name"): (node: Node) => Naming | null {
  return (node) => {
    const name = node.childForFieldName(nameField);
    return name && { kind, name, body: node.childForFieldName("body") };
  };
}

export function unquoted(literal: Node): string {
  return literal.text.replace(/^["'`]|["'`]$/g, "");
}
