import { setFlagsFromString } from "node:v8";
import type { Node, Parser } from "web-tree-sitter";
import { dependencyFile } from "../core/package-files.ts";
import { languageOf } from "./languages/index.ts";
import type { Language } from "./languages/language.ts";

export type { Node };

/** Larger files are generated or minified, and parsing them would cost more than it tells. */
export const LARGEST_PARSED_FILE = 1_000_000;

/** Offsets in `root` are indices into `text`. The tree is freed when it is collected. */
export type ParsedFile = { path: string; language: Language; text: string; root: Node };

let treeSitter: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** Null for a file in no known language, or one that is too large. */
export async function parseFile(path: string, text: string): Promise<ParsedFile | null> {
  const language = languageOf(path);
  if (!language || text.length > LARGEST_PARSED_FILE) return null;
  const tree = (await parserFor(language)).parse(text);
  return tree && { path, language, text, root: tree.rootNode };
}

function parserFor({ grammar }: Language): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: string): Promise<Parser> {
  treeSitter ??= loadTreeSitter();
  const { Parser, Language } = await treeSitter;
  const file = dependencyFile(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new Parser().setLanguage(await Language.load(file));
}

async function loadTreeSitter(): Promise<typeof import("web-tree-sitter")> {
  // V8's optimising compiler spends seconds on a grammar, far more than it ever wins back.
  setFlagsFromString("--liftoff-only");
  const library = await import("web-tree-sitter");
  await library.Parser.init();
  return library;
}
