import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ folder: string, name: string, version: string, license: string, author?: string | { name: string } }} Package */

/**
 * Each version of each package that has a file in these bundles, by name.
 * @param {Pick<import("esbuild").Metafile, "inputs">[]} metafiles
 * @returns {Package[]}
 */
export function bundledPackages(metafiles) {
  const folders = metafiles
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([file, { bytes }]) => {
      // An audit of a version says nothing of a copy that was changed.
      if (bytes !== statSync(file).size) throw new Error(`${file} was not bundled as it is on disk.`);
      return file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [];
    });
  /** @type {Package[]} */
  const packages = [...new Set(folders)].map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  }));
  const byVersion = new Map(packages.map((it) => [`${it.name} ${it.version}`, it]));
  return [...byVersion].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, it]) => it);
}

/**
 * A CycloneDX bill of materials. It holds no time or serial number, so that equal builds give equal files.
 * @param {Omit<Package, "folder">} product
 * @param {Package[]} packages
 */
export function billOfMaterials({ name, version }, packages) {
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.5",
    version: 1,
    metadata: { component: { type: "application", name, version } },
    components: packages.map(({ name, version, license }) => {
      const purl = `pkg:npm/${name.replace("@", "%40")}@${encodeURIComponent(version)}`;
      const licenses = [license.includes(" ") ? { expression: license } : { license: { id: license } }];
      return { type: "library", "bom-ref": purl, name, version, licenses, purl };
    }),
  };
}
