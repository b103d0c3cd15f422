import { execFile } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { cleanEnvironment } from "../support/environment.ts";
import { installDarn } from "../support/installed.ts";
import { plainFolder, read, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const run = promisify(execFile);

it("repairs the demo's example, and leaves the original as it is", { tags: "slow" }, async () => {
  const { stdout } = await run(process.execPath, ["scripts/demo.js"], { env: cleanEnvironment() });
  expect(stdout).toMatch(/✓ verified[\s\S]*\+ {2}return amount >= FREE_SHIPPING_FROM[\s\S]*sandbox: bwrap/);
  expect(read("examples/cart", "src/cart.js")).toContain("amount > FREE_SHIPPING_FROM");
});

it("does its main job from the packed files and its declared dependencies alone", { tags: "slow" }, async () => {
  const modules = installDarn(tempFolder());
  const root = plainFolder({ "sum.js": "const total = 1;\nconsole.log(totl);\n" });
  const env = { ...cleanEnvironment(), DARN_HOME: tempFolder() };

  await run(process.execPath, [join(modules, "darn/bin/darn.js"), "fix", "--apply", "sum.js"], { cwd: root, env });

  expect(read(root, "sum.js")).toContain("console.log(total)");
  expect(existsSync(join(modules, "darn/src"))).toBe(false);
});

it("packs the probes, and none of what only their authors need", async () => {
  // npm would run `prepare`, and so rebuild darn under the other tests.
  const cwd = plainFolder({
    "package.json": JSON.stringify({ ...JSON.parse(read(".", "package.json")), scripts: {} }),
  });
  for (const folder of ["assets", "probes"]) cpSync(folder, join(cwd, folder), { recursive: true });
  const { stdout } = await run("npm", ["pack", "--dry-run", "--json"], { cwd, env: cleanEnvironment() });
  const paths: string[] = JSON.parse(stdout)[0].files.map(({ path }: { path: string }) => path);
  expect(paths).toContain("probes/shim");
  expect(paths.filter((path) => /(^|\/)(tsconfig\.json|ruff\.toml)/.test(path))).toEqual([]);
});
