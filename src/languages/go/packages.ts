import type { PackageFacts } from "../facts/packages.ts";

export const packages: PackageFacts = {
  members: [{ file: "go.work", manifest: "go.mod", read: usedModules }],
  foldersArePackages: true,
};

function usedModules(text: string): string[] {
  const uses = text.replace(/\/\/.*/g, "").matchAll(/^use\s*(?:\(([^)]*)|(.+))/gm);
  return [...uses].flatMap(([, block, single = ""]) => (block ?? single).match(/[^\s"]+/g) ?? []);
}
