import { realpathSync } from "node:fs";
import { join } from "node:path";
import { TOOLCHAINS } from "../languages/index.ts";
import { isExecutable } from "../sandbox/find-program.ts";
import { isSystem } from "../sandbox/system.ts";
import { statsOf } from "./files.ts";
import { readableEntries } from "./inventory.ts";
import { isSecret } from "./secret-files.ts";

const INSTALLERS_SETTINGS = TOOLCHAINS.flatMap(({ credentialFiles }) => credentialFiles ?? []);

/** Whether a path lies in a folder such as `~/.ssh`, where a project's link or settings could point darn. */
export function liesInSecretFolder(path: string): boolean {
  return path.split("/").some(isKeyFolder);
}

/** The secrets at the top of the folders that commands get for their tools. */
export function secretsAmongTools(folders: readonly string[]): string[] {
  // Nothing can be mounted through a link, and where it leads is among the folders too.
  const isBehindLink = (folder: string): boolean =>
    realpathSync(folder) !== folder && folders.some((outer) => folder.startsWith(`${outer}/`));
  return folders
    .filter((folder) => !isSystem(folder) && !isBehindLink(folder))
    .flatMap((folder) => [
      ...INSTALLERS_SETTINGS.map((name) => join(folder, name)).filter((path) => statsOf(path)?.isFile()),
      ...readableEntries(folder)
        .filter((entry) =>
          entry.isDirectory() ? isKeyFolder(entry.name) : entry.isFile() && isSecret(entry.name, false),
        )
        .map(({ name }) => join(folder, name))
        .filter((path) => !isExecutable(path)),
    ]);
}

function isKeyFolder(name: string): boolean {
  return /^\.(ssh|gnupg|aws|azure|kube|secrets?|credentials)$/.test(name);
}
