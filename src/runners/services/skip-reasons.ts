import { escapeRegExp } from "../../core/text.ts";

/** How far from the word "skip" its reason may stand. */
const NEAR = 300;

/**
 * Runners do not all say why they skip, so this reads a test file, which has the tests `names`. For one of them, it gives
 * the code that may say why: that of its own skip, or else of those that belong to no test, in the file or in `setUp`.
 */
export function skipReasons(
  code: string,
  names: readonly string[],
  setUp: readonly string[],
): (name: string) => string {
  const paragraphs = code.split(/\n\s*\n/);
  const skips = paragraphs.filter((paragraph) => /skip/i.test(paragraph));
  const ofTests = new Set(names.flatMap((name) => holding(name, skips)));
  const rest = paragraphs.filter((paragraph) => !ofTests.has(paragraph)).join("\n\n");
  const shared = [rest, ...setUp].flatMap(aroundSkips).join("\n");
  return (name) => {
    const own = holding(name, skips).join("\n");
    if (!own) return shared;
    return isAlwaysSkipped(name, own) ? "" : [...aroundSkips(own), ...definitionsFor(own, paragraphs)].join("\n");
  };
}

function holding(name: string, paragraphs: readonly string[]): string[] {
  const declaration = new RegExp(`["'\`]${escapeRegExp(name)}["'\`]|\\b${escapeRegExp(name)} ?\\(`);
  return paragraphs.filter((paragraph) => declaration.test(paragraph));
}

/** No server would make such a test run. */
function isAlwaysSkipped(name: string, code: string): boolean {
  const text = escapeRegExp(name);
  return new RegExp(`^\\s*(\\w+\\.skip\\(["'\`]${text}["'\`]|@[\\w.]*\\bskip\\b.*\\n.*\\b${text}\\()`, "m").test(code);
}

/** The paragraphs that set or define a name on which a skip depends. */
function definitionsFor(code: string, paragraphs: readonly string[]): string[] {
  const conditions = (code.match(/^.*skip.*$/gim) ?? []).join("\n").replace(/"[^"]*"|'[^']*'|\w+=(?!=)/g, "");
  const used = new Set(conditions.match(/\w+/g));
  const defines = (paragraph: string): boolean =>
    [...paragraph.matchAll(/(\w+) = |^\w[\w ]* (\w+)\(/gm)].some(([, variable, called]) =>
      used.has(variable ?? called ?? ""),
    );
  return paragraphs.filter((paragraph) => !code.includes(paragraph) && defines(paragraph));
}

function aroundSkips(code: string): string[] {
  return [...code.matchAll(/skip/gi)].map(({ index }) => code.slice(Math.max(0, index - NEAR), index + NEAR));
}
