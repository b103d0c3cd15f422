import { existsSync } from "node:fs";
import { join } from "node:path";
import { allFacts } from "../../languages/index.ts";
import { PACKAGE_STORE } from "./clone.ts";

const INSTALLERS = allFacts(({ toolchain }) => toolchain?.installers);

/** Files whose change calls for a new installation, in any folder. `requirements.txt` stands for `requirements-dev.txt` too. */
export const MANIFESTS = [
  ...INSTALLERS.flatMap(Object.keys).map((name) => name.replace(/\.txt$/, "*.txt")),
  ...allFacts(({ manifests }) => manifests),
  ".gitignore",
];

/** The set-up command that the project's lock files call for, or null if it has none. */
export function recipeFor(root: string): string | null {
  const commands = INSTALLERS.flatMap(
    (recipes) => Object.entries(recipes).find(([file]) => existsSync(join(root, file)))?.[1] ?? [],
  );
  return commands.join(" && ") || null;
}

/** The variables that lead tools to packages that were installed in the project at `root`. */
export function packageVariables(root: string, has: (file: string) => boolean): Record<string, string> {
  const stores = allFacts(({ toolchain }) => toolchain?.packageStore).filter(({ lock }) => has(lock));
  return Object.fromEntries(stores.map(({ variable, folder }) => [variable, join(root, PACKAGE_STORE, folder)]));
}
