import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { LANGUAGES } from "../../src/languages/index.ts";
import { parserFor } from "../../src/syntax/parse.ts";

/** Help text that shows whole commands as people type them. */
const EXAMPLES = "cli/examples.ts";
const RUNNER_NAMES = /pytest|unittest|conftest|mocha|jest|vitest|surefire|minitest|rspec/gi;

/** Each source file without its comments and types. */
const sources = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && path !== EXAMPLES)
  .map((path) => {
    const options = { loader: "ts", minifyWhitespace: true, legalComments: "none" } as const;
    return { path, code: transformSync(readFileSync(join("src", path), "utf8"), options).code };
  });

const isOwnFolder = (path: string) => /^languages\/(?!facts\/)\w+\//.test(path);

async function nodeTypesOf(grammar) {
  const { language } = (await parserFor(grammar))("").tree;
  return language.types.filter((_, id) => language.nodeTypeIsNamed(id));
}

function offenders(isAllowed: (path: string) => boolean, find: (code: string) => string[]) {
  return sources
    .filter(({ path }) => !isAllowed(path))
    .map(({ path, code }) => [path, ...new Set(find(code))])
    .filter((found) => found.length > 1)
    .map((found) => found.join(" "));
}

describe("what darn knows of a language stays in its folder", () => {
  it.each(LANGUAGES.map(({ grammar }) => grammar))(
    "the roles of $name name only its grammar's nodes",
    async (grammar) => {
      const types = await nodeTypesOf(grammar);
      const listed = Object.values(grammar.roles).flatMap((role) => role.split(" "));
      expect(listed.filter((type) => !types.includes(type))).toEqual([]);
    },
  );

  it("every folder is in the table", () => {
    const folders = readdirSync("src/languages").filter(
      (name) => !name.includes(".") && name !== "facts" && name !== "other",
    );
    expect(folders.filter((folder) => !LANGUAGES.some(({ name }) => name === folder))).toEqual([]);
  });

  it("no node type is named elsewhere", async () => {
    const types = new Set((await Promise.all(LANGUAGES.map(({ grammar }) => nodeTypesOf(grammar)))).flat());
    const find = (code: string) => {
      const compared = Array.from(code.matchAll(/\.type[!=]=+"(\w+)"/g), ([, type]) => type);
      const named = [...(code.match(/\b[a-z]+(_[a-z]+)+\b/g) ?? []), ...compared].filter((word) => types.has(word));
      return [...named, ...(code.match(/\.test\([\w.?]+\.type\b|\.type\??\.(includes|startsWith|endsWith)/g) ?? [])];
    };
    // Other code has a `type` too, and words such as `function_call`.
    const readsNoTree = (path: string) =>
      !/\bNode\b|\bparseFile\b|syntax\//.test(readFileSync(join("src", path), "utf8"));
    expect(offenders((path) => isOwnFolder(path) || readsNoTree(path), find)).toEqual([]);
  });

  it("no language is named elsewhere, except by a runner", () => {
    const names =
      /python|(?<!text\/)javascript|typescript|(?<![a-z])(rust|java|ruby)(?![a-z])|"go"|\.(py|rs|rb)\b(?!\()/gi;
    const isAllowed = (path: string) =>
      isOwnFolder(path) || path === "languages/index.ts" || path.startsWith("runners/tools/");
    expect(offenders(isAllowed, (code) => code.match(names) ?? [])).toEqual([]);
  });

  it("no runner is named outside its own file and its language", () => {
    const isAllowed = (path: string) => isOwnFolder(path) || path.startsWith("runners/tools/");
    expect(offenders(isAllowed, (code) => code.match(RUNNER_NAMES) ?? [])).toEqual([]);
  });
});
