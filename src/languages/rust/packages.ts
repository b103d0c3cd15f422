import type { PackageFacts } from "../facts/packages.ts";
import { tomlMembers } from "../manifest-text.ts";

/** A dependency with a path, on one line or as a table of its own. */
const BY_PATH = /^(?:([\w-]+) *= *\{[^}]*?|\[workspace\.dependencies\.([\w-]+)\][^[]*?)\bpath *= *["']([^"']+)/gm;

export const packages: PackageFacts = {
  members: [{ file: "Cargo.toml", manifest: "Cargo.toml", read: (text) => tomlMembers(text, "workspace") }],
  loadsOnlyDeclared: true,
  // Members inherit a dependency of the workspace by its key, which need not be the crate's name.
  aliases: {
    files: /(^|\/)Cargo\.toml$/,
    read: (text) =>
      [...text.matchAll(BY_PATH)].map(([, key, table = "", target = ""]) => ({ name: key ?? table, target })),
  },
};
