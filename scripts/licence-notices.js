import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {import("./bundled-packages.js").Package} Package */

/**
 * The licence of each package. Throws for one whose text cannot be had.
 * @param {Package[]} packages
 * @returns {string}
 */
export function licenceNotices(packages) {
  return packages.map((it) => `== ${it.name} ${it.version} (${it.license}) ==\n\n${licenceOf(it)}`).join("\n\n");
}

/**
 * Its licence file, or else the licence in its README, or else the standard text of the one that it names.
 * @param {Package} bundled
 */
function licenceOf({ folder, name, license, author }) {
  /** @param {RegExp} pattern */
  const textOf = (pattern) =>
    readdirSync(folder)
      .filter((file) => pattern.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim())
      .join("\n\n");
  const [, section = ""] = textOf(/^readme/i).split(/^#+ *licen[cs]e\s*$/im);
  const own = textOf(/^(licen[cs]e|notice)/i) || (/copyright/i.test(section) && section.split(/^#/m)[0]?.trim());
  if (own) return own;

  const standard = new URL(`licences/${license}.txt`, import.meta.url);
  if (!existsSync(standard)) throw new Error(`${name} has no licence text. Add scripts/licences/${license}.txt.`);
  const holder = (typeof author === "string" ? author : author?.name) ?? `the authors of ${name}`;
  return `Copyright ${holder}\n\n${readFileSync(standard, "utf8").trim()}`;
}
