import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import { build } from "esbuild";

/** Large, and needed late or seldom. None of them shares a class or a state with the main bundle. */
const SELDOM_NEEDED =
  /^(@pydantic\/genai-prices|@clack\/prompts|js-yaml|sucrase|pg|pg-boss|prom-client|vscode-languageserver-protocol\/node)$/;

/**
 * Every start reads the whole main bundle. So those packages, and each module named `*.lazy.ts`, which only re-exports
 * large ones, become files of their own that are read when they are first imported.
 * @param {import("esbuild").BuildOptions} common
 * @returns {{ plugin: import("esbuild").Plugin, buildAll(): Promise<import("esbuild").Metafile> }}
 */
export function lazyBundles(common) {
  /** @type {Record<string, string>} */
  const entryPoints = {};
  return {
    plugin: {
      name: "lazy-bundles",
      setup({ onResolve }) {
        onResolve({ filter: SELDOM_NEEDED }, ({ path }) => {
          const name = `${path.replace("@", "").replaceAll("/", "-")}.lazy`;
          entryPoints[name] = createRequire(import.meta.url).resolve(path);
          return { path: `./${name}.cjs`, external: true };
        });
        onResolve({ filter: /\.lazy\.ts$/ }, ({ path, resolveDir }) => {
          const source = resolve(resolveDir, path);
          const name = relative("src", source).replace(/\.ts$/, "").replaceAll("/", "-");
          entryPoints[name] = source;
          return { path: `./${name}.cjs`, external: true };
        });
      },
    },
    async buildAll() {
      const output = { outdir: "dist", outExtension: { ".js": ".cjs" } };
      const { metafile } = await build({ ...common, ...output, entryPoints, format: "cjs", metafile: true });
      return metafile;
    },
  };
}
