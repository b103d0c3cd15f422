import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { bundledPackages } from "../../scripts/bundled-packages.js";
import { licenceNotices } from "../../scripts/licence-notices.js";
import { cleanEnvironment } from "../support/environment.ts";
import { plainFolder, read, tempFolder } from "../support/project.ts";

type Component = { name: string; version: string; purl: string; licenses: object[] };

const bill = () => JSON.parse(read("dist", "darn.cdx.json")) as { bomFormat: string; components: Component[] };

it("lists what the command, its lazy parts and the library bundle, as the lock file has it", () => {
  const { bomFormat, components } = bill();
  const locked = Object.entries<Component>(JSON.parse(read(".", "package-lock.json")).packages).map(
    ([path, { version }]) => `${path.split("node_modules/").at(-1)} ${version}`,
  );
  expect(bomFormat).toBe("CycloneDX");
  expect(components.map(({ name }) => name)).toEqual(expect.arrayContaining(["commander", "undici", "luxon", "zod"]));
  expect(locked).toEqual(expect.arrayContaining(components.map(({ name, version }) => `${name} ${version}`)));
  for (const { name, version, purl, licenses } of components) {
    expect(purl).toMatch(/^pkg:npm\/[^@]+@[^@]+$/);
    expect(decodeURIComponent(purl)).toBe(`pkg:npm/${name}@${version}`);
    expect(licenses).toEqual([{ license: { id: expect.stringMatching(/^[\w.-]+$/) } }]);
  }
});

it("bundles one version of each package", () => {
  const names = bill().components.map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

it("has a licence text for each package of the bill", () => {
  const notices = read("dist", "LICENSES.txt")
    .split(/^== (?=.* ==$)/m)
    .slice(1);
  expect(notices.map((notice) => notice.split(" ")[0])).toEqual(bill().components.map(({ name }) => name));
  expect(notices.filter((notice) => !/permi(ssion|tted)|licensed under/i.test(notice))).toEqual([]);
});

it("refuses a package whose licence text cannot be had", () => {
  const folder = plainFolder({ "README.md": "## License\n\nOdd\n" });
  expect(() => licenceNotices([{ folder, name: "a", version: "1.0.0", license: "Odd" }])).toThrow("no licence text");
});

it("refuses a library's file that was rewritten on its way into the bundle", () => {
  const file = "node_modules/zod/index.js";
  const bundling = (extra: number) => () =>
    bundledPackages([{ inputs: { [file]: { bytes: readFileSync(file).length + extra, imports: [] } } }]);
  expect(bundling(0)()).toMatchObject([{ name: "zod" }]);
  expect(bundling(1)).toThrow("not bundled as it is on disk");
  expect(read("dist", "darn.cjs")).not.toMatch(/Headers\w* ?(=class)? ?extends Map/);
});

it("uses the saved bytecode, but not for a bundle that was changed and kept its length", () => {
  const copy = tempFolder();
  const built = readdirSync("dist").flatMap((name) => (name.startsWith("darn.") ? `dist/${name}` : []));
  for (const path of ["bin", "package.json", ...built]) cpSync(path, join(copy, path), { recursive: true });
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { cwd: copy, env: cleanEnvironment(), encoding: "utf8" });
  expect(node("-p", 'require("./bin/bundle.js").loadBundle().script.cachedDataRejected')).toBe("false\n");

  writeFileSync(join(copy, "dist/darn.cjs"), read(copy, "dist/darn.cjs").replace("delete old runs", "DELETE OLD RUNS"));
  expect(node("bin/darn.js", "--help")).toContain("DELETE OLD RUNS");
});
