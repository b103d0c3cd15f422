import type { PackageFacts } from "../facts/packages.ts";
import { tomlMembers, tomlTable } from "../manifest-text.ts";

export const packages: PackageFacts = {
  members: [
    { file: "pyproject.toml", manifest: "pyproject.toml", read: (text) => tomlMembers(text, "tool.uv.workspace") },
  ],
  imports: (text) =>
    [...text.matchAll(/\bfrom +(\w[\w.]*) +import\b|(?:^|[;:>])[ \t]*import +([\w., ]+)/gm)].flatMap(
      ([, from, listed = ""]) => (from ? [from] : listed.split(",").map((item) => item.trim().split(" ")[0] ?? "")),
    ),
  programs: (manifest) => tomlTable(manifest, "project.scripts").match(/[\w.-]+(?="? *=)/g) ?? [],
  plugin: /\bpytest11\b/,
};
