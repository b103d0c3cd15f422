import { setFlagsFromString } from "node:v8";
import type { Parser } from "web-tree-sitter";
import { dependencyFile } from "../core/package-files.ts";
import { type Grammar, type Node, setGrammar } from "./grammar.ts";

/** Gives the root, whose offsets are indices into the text. The tree is freed when it is collected. */
export type Parse = (text: string) => Node | null;

let treeSitter: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

export async function parserFor(grammar: Grammar): Promise<Parse> {
  const loading = parsers.get(grammar.name) ?? loadParser(grammar.name);
  parsers.set(grammar.name, loading);
  const parser = await loading;
  return (text) => {
    const tree = parser.parse(text);
    if (tree) setGrammar(tree, grammar);
    return tree?.rootNode ?? null;
  };
}

async function loadParser(name: string): Promise<Parser> {
  treeSitter ??= loadTreeSitter();
  const { Parser, Language } = await treeSitter;
  const file = dependencyFile(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  return new Parser().setLanguage(await Language.load(file));
}

async function loadTreeSitter(): Promise<typeof import("web-tree-sitter")> {
  // V8's optimising compiler spends seconds on a grammar, far more than it ever wins back.
  setFlagsFromString("--liftoff-only");
  const library = await import("web-tree-sitter");
  await library.Parser.init();
  return library;
}
