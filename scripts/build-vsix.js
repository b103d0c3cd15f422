// Packages the VS Code extension as dist/darn.vsix.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { bundledPackages } from "./bundled-packages.js";
import { licenceNotices } from "./licence-notices.js";

const STAGE = "dist/vscode";
// The packager has a lock file of its own, since it brings more packages than all of darn.
const VSCE = resolve("vscode/node_modules/.bin/vsce");

if (!existsSync(VSCE)) {
  execFileSync("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: "vscode",
    stdio: "inherit",
  });
}

rmSync(STAGE, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["vscode/src/extension.ts"],
  outdir: STAGE,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  external: ["vscode"],
  minify: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

const { devDependencies, ...manifest } = JSON.parse(readFileSync("vscode/package.json", "utf8"));
writeFileSync(`${STAGE}/package.json`, JSON.stringify(manifest, null, 2));
writeFileSync(`${STAGE}/LICENSES.txt`, licenceNotices(bundledPackages([metafile])));
writeFileSync(`${STAGE}/.vscodeignore`, "");
for (const file of ["README.md", "icon.png"]) copyFileSync(`vscode/${file}`, `${STAGE}/${file}`);
copyFileSync("LICENSE", `${STAGE}/LICENSE`);

const options = ["--no-dependencies", "--allow-missing-repository", "--out", "../darn.vsix"];
execFileSync(VSCE, ["package", ...options], { cwd: STAGE, stdio: "inherit" });
