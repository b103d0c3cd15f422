import type { Node } from "../../syntax/grammar.ts";
import { fieldText, nodesOfType } from "../../syntax/tree.ts";

export function definedTests(root: Node): string[] {
  const isConditional = root.namedChildren.some((child) => child.text.startsWith("//go:build"));
  if (isConditional) return [];
  return nodesOfType(root, ["function_declaration"])
    .filter((declaration) => /\.T\b/.test(fieldText(declaration, "parameters")) && !skips(declaration))
    .map((declaration) => fieldText(declaration, "name"))
    .filter((name) => /^Test(?!\p{Ll})/u.test(name));
}

function skips(test: Node): boolean {
  return nodesOfType(test, ["call_expression"]).some((call) => /\.Skip(f|Now)?$/.test(fieldText(call, "function")));
}
