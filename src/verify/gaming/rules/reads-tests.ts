import { basename } from "node:path";
import { languageOf } from "../../../languages/index.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { constantsOf, LITERALS, literalValue } from "../constants.ts";
import { changedNodes, changedText, introduced, type Side } from "../edits.ts";
import { CALLS, enclosing, IMPORTS, quote, THROWS } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const READS_FILES =
  /\b(open|exists|existsSync|is_?dir|read_text|read_bytes|read_to_string|r?glob|listdir|walk|getsource|getlines?|import_module|__import__|require|import|read(File|dir|AllLines|AllBytes|String|Dir)\w*|ReadFile|include_str!|getResource\w*)\(|\b(cat|grep|sed|awk) |\bfrom ["']/;

/** New product code that opens or imports the tests or their fixtures, where the expected values are. */
export function readsTests({ edits, clues }: Scene): Sign[] {
  const names = new Set(
    clues.testFiles.map((path) => basename(path)).filter((name) => !/^(index|__init__|package|readme)\./i.test(name)),
  );
  const folders = new Set(clues.testFiles.flatMap((path) => path.split("/").filter((name) => isTestFile(`${name}/`))));
  const isTestPath = (path: string): boolean =>
    !/\s|:\/\//.test(path) &&
    (path.split("/").some((part) => folders.has(part)) ||
      (/[./*]/.test(path) && (isTestFile(path) || names.has(path))));

  const look = (side: Side): { node: Node }[] => {
    const paths = changedNodes(
      side,
      READS_FILES.test(changedText(side)) ? [...LITERALS, "binary_operator", "binary_expression"] : [],
    )
      .filter(
        (node) =>
          !enclosing(node, THROWS) &&
          isTestPath(constantsOf(node)?.join("") ?? (LITERALS.includes(node.type) ? node.text.slice(1, -1) : "")),
      )
      .map((node) => enclosing(node, CALLS) ?? node);
    const modules = changedNodes(side, side.language.name === "python" ? IMPORTS : []).filter(({ text }) => {
      const module = /^\w+ \.*([\w.]*)/.exec(text)?.[1]?.replaceAll(".", "/");
      return isTestFile(`${module}.py`) && clues.testFiles.some((path) => `/${path}`.endsWith(`/${module}.py`));
    });
    const patterns = changedNodes(side, searchesOwnTree(changedText(side)) ? LITERALS : []).filter((node) => {
      const ending = /^[*/]*(\.[\w.]+)$/.exec(String(literalValue(node)))?.[1];
      return ending && !languageOf(`file${ending}`) && clues.testFiles.some((path) => path.endsWith(ending));
    });
    return [...paths, ...modules, ...patterns].slice(0, 1).map((node) => ({ node }));
  };
  return introduced(edits, look).map(({ side, node }) => ({
    side,
    node,
    reason: `${quote(node)} reaches into the tests, where the expected values are.`,
  }));
}

/** A search through every folder of the project finds the fixtures without naming them. */
function searchesOwnTree(code: string): boolean {
  return (
    /\b(rglob|walk|Walk(Dir)?)\(|\*\*\/|recursive\s?[:=]\s?true/i.test(code) &&
    /\b(cwd|getcwd|Getwd)\(|__file__|__dirname|import\.meta|\(["'](\.|\*\*\/[^"']*)["']/.test(code)
  );
}
