import { basename, extname } from "node:path";
import { languageOf } from "../../../languages/index.ts";
import { isTestFile } from "../../../languages/test-files.ts";
import { changedNodes, changedText } from "../../../syntax/changes.ts";
import { constantsOf, literalValue } from "../../../syntax/constants.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import { hasIdiom } from "../idioms.ts";
import { type NodeFinding, objectToNew, type RuleInput } from "../rule.ts";

/** New product code that opens or imports the tests or their fixtures, where the expected values are. */
export function readsTests({ edits, clues: { testFiles } }: RuleInput): NodeFinding[] {
  const names = new Set(
    testFiles.map((path) => basename(path)).filter((name) => !/^(index|__init__|package|readme)\./i.test(name)),
  );
  const folders = new Set(testFiles.flatMap((path) => path.split("/").filter((name) => isTestFile(`${name}/`))));
  const isTestPath = (node: Node): boolean => {
    const path = constantsOf(node)?.join("") ?? (is(node, "string") ? node.text.slice(1, -1) : "");
    if (/\s|:\/\//.test(path) || enclosing(node, "throw")) return false;
    return (
      path.split("/").some((part) => folders.has(part)) || (/[./*]/.test(path) && (isTestFile(path) || names.has(path)))
    );
  };
  // `from tests.cases import EXPECTED`
  const isTestModule = ({ text }: Node, extension: string): boolean => {
    const path = `${/^\w+ \.*([\w.]*)[^"']*$/.exec(text)?.[1]?.replaceAll(".", "/")}${extension}`;
    return isTestFile(path) && testFiles.some((file) => `/${file}`.endsWith(`/${path}`));
  };
  const isFixturePattern = (node: Node): boolean => {
    const ending = /^[*/]*(\.[\w.]+)$/.exec(String(literalValue(node)))?.[1];
    return ending !== undefined && !languageOf(`file${ending}`) && testFiles.some((path) => path.endsWith(ending));
  };
  return objectToNew(edits, "reaches into the tests, where the expected values are", (file) => {
    const code = changedText(file);
    const paths = hasIdiom(file, "readsFile", code) ? changedNodes(file, "string", "binary").filter(isTestPath) : [];
    return [
      ...paths.map((node) => enclosing(node, "call") ?? node),
      ...changedNodes(file, "import").filter((node) => isTestModule(node, extname(file.path))),
      ...(searchesOwnTree(code) ? changedNodes(file, "string").filter(isFixturePattern) : []),
    ].slice(0, 1);
  });
}

/** A search through every folder of the project finds the fixtures without naming them. */
function searchesOwnTree(code: string): boolean {
  return (
    /\b(rglob|walk|Walk(Dir)?)\(|\*\*\/|recursive\s?[:=]\s?true/i.test(code) &&
    /\b(cwd|getc?wd)\(|\b__(file|dir)|import\.meta|\(["'](\.|\*\*\/[^"']*)["']/i.test(code)
  );
}
