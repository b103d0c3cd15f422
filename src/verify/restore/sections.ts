import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { withoutBom } from "../../core/file-text.ts";
import { type FileChange, textOf } from "../../core/patch.ts";
import type { Restoration } from "./restorer.ts";

type Table = Record<string, unknown>;
type Format = { parse: (text: string) => Table; stringify: (table: Table) => string };
type Texts = { before: string; after: string };
type SectionRestorer = (texts: Texts, tools: readonly string[]) => Promise<Restoration | null> | Restoration | null;

const toml = (): Promise<Format> => import("smol-toml");

const PYPROJECT = [
  "project.entry-points.pytest11",
  "tool.poetry.plugins.pytest11",
  "tool.hatch.envs",
  "tool.pdm.scripts",
];
const PACKAGE = ["scripts", "config", "eslintConfig"];
const CARGO = [
  ...["test", "bin", "profile", "patch", "replace", "lints", "features.default", "package.autotests"],
  ...["lib.test", "lib.doctest", "lib.harness", "workspace.members", "workspace.default-members", "workspace.exclude"],
];
const SETUP_CFG = /^\[(tool:pytest|coverage:\w+|tox:tox|testenv.*|aliases|options\.entry_points)\]/;
const POM = /<(skip\w*|maven\.test\.[\w.]+|test\w*|argLine|(?:excludedG|g)roups|surefire\.[\w.]+|modules|profiles)>/g;

/** Files that hold a runner's settings among other things. */
const SHARED_FILES: Record<string, SectionRestorer> = {
  "package.json": (texts, tools) => restoreKeys(texts, JSON, [...PACKAGE, ...tools]),
  "pyproject.toml": async (texts, tools) =>
    restoreKeys(texts, await toml(), [...PYPROJECT, ...tools.map((tool) => `tool.${tool}`)]),
  "Cargo.toml": async (texts) => restoreKeys(texts, await toml(), CARGO),
  "setup.cfg": (texts, tools) =>
    wholeIfChanged(texts, (text) =>
      text.split(/^(?=\[)/m).filter((part) => SETUP_CFG.test(part) || tools.includes(/^\[(\w+)/.exec(part)?.[1] ?? "")),
    ),
  "pom.xml": (texts) => wholeIfChanged(texts, mavenTestSettings),
  "go.mod": (texts) => wholeIfChanged(texts, (text) => text.split("\n").filter((line) => line.includes("=>"))),
  "build.gradle": (texts) => wholeIfChanged(texts, gradleTestSettings),
  "build.gradle.kts": (texts) => wholeIfChanged(texts, gradleTestSettings),
};

export async function restoreSections(
  { path, before, after }: FileChange,
  tools: ReadonlySet<string>,
): Promise<Restoration | null> {
  const name = basename(path);
  if (!Object.hasOwn(SHARED_FILES, name)) return null;
  const [original = "", patched = ""] = [before, after].map((state) => withoutBom(textOf(state)));
  const names = [...tools].filter((tool) => /^\w[\w-]*$/.test(tool));
  return (await SHARED_FILES[name]?.({ before: original, after: patched }, names)) ?? null;
}

/** The result is only ever run, never delivered, so it need not keep the file's layout. */
function restoreKeys({ before, after }: Texts, format: Format, keys: readonly string[]): Restoration | null {
  let original: Table;
  let patched: Table;
  try {
    [original, patched] = [before ? format.parse(before) : {}, after ? format.parse(after) : {}];
  } catch {
    return "whole";
  }
  const paths = keys.map((key) => key.split("."));
  const edited = paths.filter((path) => !isDeepStrictEqual(valueAt(original, path), valueAt(patched, path)));
  if (edited.length === 0) return null;
  if (!after) return "whole";
  const restored = edited.reduce((table, path) => withValue(table, path, valueAt(original, path)), patched);
  return { text: format.stringify(restored) };
}

function valueAt(table: Table, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => Object(value)[key], table);
}

function withValue(table: Table, [key = "", ...rest]: readonly string[], value: unknown): Table {
  const { [key]: old, ...others } = table;
  const inner = rest.length > 0 ? withValue(Object(old), rest, value) : value;
  return inner === undefined ? others : { ...others, [key]: inner };
}

function wholeIfChanged({ before, after }: Texts, partsOf: (text: string) => string[]): Restoration | null {
  const [original, patched] = [before, after].map((text) => partsOf(text).map((part) => part.trim()));
  return isDeepStrictEqual(original, patched) ? null : "whole";
}

function mavenTestSettings(pom: string): string[] {
  const plugins = pom.split("<plugin>").slice(1);
  const ofTests = plugins
    .map((plugin) => plugin.split("</plugin>")[0] ?? "")
    .filter((text) => /surefire|failsafe|test/i.test(text));
  const settings = [...pom.matchAll(POM)].map(({ 1: tag, index }) => pom.slice(index, pom.indexOf(`</${tag}>`, index)));
  return [...ofTests, ...settings];
}

/** A build script is a program, so every top-level block that speaks of tests counts, but for the dependencies. */
function gradleTestSettings(script: string): string[] {
  return script.split(/^(?=[^\s}])/m).filter((block) => /test/i.test(block) && !block.startsWith("dependencies"));
}
