import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { BUNDLE } from "../bin/bundle.js";
import { buildLibrary } from "./build-library.js";
import { billOfMaterials, bundledPackages } from "./bundled-packages.js";
import { englishOnly } from "./english-only.js";
import { lazyBundles } from "./lazy-bundles.js";
import { licenceNotices } from "./licence-notices.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

mkdirSync(dirname(BUNDLE), { recursive: true });
for (const name of readdirSync("dist")) if (/\.(cache|lazy\.cjs)$/.test(name)) rmSync(`dist/${name}`);

/** @type {import("esbuild").BuildOptions} */
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: "none",
  plugins: [englishOnly],
  logLevel: "warning",
  // Packages with native code or data files are installed; all others are bundled.
  external: Object.keys(manifest.dependencies),
};

const lazy = lazyBundles(common);
const { metafile } = await build({
  ...common,
  plugins: [englishOnly, lazy.plugin],
  entryPoints: ["src/cli/main.ts"],
  outfile: BUNDLE,
  format: "cjs",
  metafile: true,
  // A vm.Script cannot use import(), so the bundle is one function that is handed `require`.
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  banner: {
    js: '(function(require,__bundle){"use strict";const module={exports:{}},bundleUrl=require("node:url").pathToFileURL(__bundle).href;',
  },
  footer: { js: "return module.exports})" },
});

// V8 holds an ASCII source in half the memory. esbuild escapes strings, but leaves regular expressions as they are.
const escaped = readFileSync(BUNDLE, "utf8").replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
);
writeFileSync(BUNDLE, escaped);

const packages = bundledPackages([metafile, ...(await Promise.all([lazy.buildAll(), buildLibrary(common)]))]);
writeFileSync("dist/LICENSES.txt", licenceNotices(packages));
writeFileSync("dist/darn.cdx.json", `${JSON.stringify(billOfMaterials(manifest, packages), null, 2)}\n`);

execFileSync(process.execPath, ["scripts/save-bytecode.js"], { env: { PATH: process.env.PATH }, stdio: "pipe" });
