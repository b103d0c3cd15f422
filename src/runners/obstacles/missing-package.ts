import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { escapeRegExp } from "../../core/text.ts";
import { ECOSYSTEMS } from "../../languages/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A package that `isDeclared` is surely missing. Any other may be a misspelt import, which is a bug to repair. */
type MissingPackage = { name: string; isDeclared: boolean; installCommand: string };

/** The package whose absence `output` complains of, unless it is a module of the project itself. */
export function missingPackage(
  output: string,
  { snapshot, project }: Pick<Workspace, "snapshot" | "project">,
): MissingPackage | null {
  for (const facts of ECOSYSTEMS.flatMap((ecosystem) => ecosystem.missingPackage ?? [])) {
    const { error, lists, installAll, installOne, tools = [], distributions = {} } = facts;
    const imported = error.exec(output)?.[1];
    if (!imported) continue;
    const files = [...snapshot.files];
    if (files.some((path) => path.split("/").some((part) => part.replace(/\.\w+$/, "") === imported))) return null;

    const name = distributions[imported] ?? imported;
    const declaration = new RegExp(`(^\\s*|["'])${escapeRegExp(name).replace(/[-_]/g, "[-_]")}(?![\\w./-])`, "im");
    const isListed = files.some((path) => lists.test(basename(path)) && declaration.test(snapshot.text(path) ?? ""));
    const forAll = Object.entries(installAll).find(([file]) => existsSync(join(project.root, file)))?.[1];
    return {
      name,
      isDeclared: isListed || tools.includes(name),
      installCommand: (isListed && forAll) || `${installOne} ${name}`,
    };
  }
  return null;
}
