import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";

/** Top first. A folder may import those on later rows; those on one row do not import each other. */
const LAYERS = [
  ["cli"],
  ["server", "editor"],
  ["dashboard"],
  ["index.ts", "library"],
  ["bot"],
  ["run"],
  ["store"],
  ["report"],
  ["reproduce"],
  ["diagnose"],
  ["repair/agent"],
  ["repair/search"],
  ["verify"],
  ["deliver"],
  ["inspect"],
  ["models", "forges"],
  ["runners"],
  ["workspace"],
  ["sandbox", "http"],
  ["commands"],
  ["languages"],
  ["syntax"],
  ["core"],
];

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
const partOf = (path: string) => LAYERS.flat().find((part) => path === part || path.startsWith(`${part}/`));
const rowOf = (part: string | undefined) => LAYERS.findIndex((row) => row.includes(part as string));

it("has a layer for every source file", () => {
  expect(sources.filter((path) => !partOf(path))).toEqual([]);
});

it("imports only downwards", () => {
  const upward = sources.flatMap((path) => {
    const specifiers = readFileSync(join("src", path), "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g);
    return [...specifiers]
      .map(([, specifier]) => relative("src", join("src", dirname(path), specifier as string)))
      .filter((target) => partOf(target) !== partOf(path) && rowOf(partOf(target)) <= rowOf(partOf(path)))
      .map((target) => `${path} imports ${target}`);
  });
  expect(upward).toEqual([]);
});
