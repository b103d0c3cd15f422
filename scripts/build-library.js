import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

/** @typedef {import("zod").core.JSONSchema.BaseSchema} JsonSchema */

const TYPES = "dist/types";

/**
 * Builds what `import … from "darn"` gets: the module, its types and the schema of `darn.toml`.
 * @param {import("esbuild").BuildOptions} common
 * @returns {Promise<import("esbuild").Metafile>} What the module was made from.
 */
export async function buildLibrary(common) {
  const asModule = {
    ...common,
    format: /** @type {const} */ ("esm"),
    banner: { js: 'import{createRequire as __require_}from"node:module";const require=__require_(import.meta.url);' },
  };
  const [{ metafile }] = await Promise.all([
    build({ ...asModule, entryPoints: ["src/index.ts"], outfile: "dist/index.js", metafile: true }),
    build({ ...asModule, entryPoints: ["src/run/settings/json-schema.ts"], outfile: ".cache/json-schema.js" }),
  ]);
  /** @type {typeof import("../src/run/settings/json-schema.ts")} */
  const { settingsJsonSchema } = await import(resolve(".cache/json-schema.js"));
  const schema = settingsJsonSchema();
  writeFileSync("dist/settings.schema.json", `${JSON.stringify(schema, null, 2)}\n`);
  declareCore();
  declareSettings(schema);
  return metafile;
}

/** The public types all live in `src/core`. They are written so that a user needs no `@types/node`. */
function declareCore() {
  const sources = [
    "index.ts",
    ...readdirSync("src/core").flatMap((name) => (name.endsWith(".ts") ? `core/${name}` : [])),
  ];
  const flags = "--ignoreConfig --noCheck --noResolve --declaration --emitDeclarationOnly --rootDir src".split(" ");
  const args = [...flags, "--outDir", TYPES, ...sources.map((source) => `src/${source}`)];
  execFileSync("node_modules/.bin/tsc", args, { stdio: "inherit" });
  for (const file of sources.map((source) => `${TYPES}/${source.replace(/ts$/, "d.ts")}`)) {
    const text = readFileSync(file, "utf8");
    writeFileSync(file, text.replaceAll('.ts";', '.js";').replace(/\bBuffer\b/g, "Uint8Array"));
  }
}

/**
 * In the source this type is inferred by zod, which users do not have.
 * @param {JsonSchema} schema
 */
function declareSettings({ properties = {} }) {
  const fields = Object.entries(/** @type {Record<string, JsonSchema>} */ (properties)).map(([key, setting]) => {
    const name = key.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    return `  /** ${setting.description} */\n  ${name}?: ${typeOf(setting)};\n`;
  });
  mkdirSync(`${TYPES}/run/settings`, { recursive: true });
  writeFileSync(`${TYPES}/run/settings/schema.d.ts`, `export type Settings = {\n${fields.join("")}};\n`);
}

/**
 * @param {JsonSchema} schema
 * @returns {string}
 */
function typeOf({ type, enum: choices, items }) {
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (type === "array") return `(${typeOf(/** @type {JsonSchema} */ (items))})[]`;
  return type === "integer" ? "number" : String(type);
}
