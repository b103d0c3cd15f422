import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment, Toolchain } from "../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../languages/index.ts";

/** Those of each language, and of the version managers that serve them all. */
export const TOOL_FOLDERS: NonNullable<Toolchain["folders"]> = Object.assign(
  { ASDF_DIR: [], ASDF_DATA_DIR: ["~/.asdf"], MISE_DATA_DIR: ["$XDG_DATA_HOME/mise", "~/.local/share/mise"] },
  ...TOOLCHAINS.map(({ folders }) => folders),
);

/** Where the tools' folders are, for commands with these variables. */
export function toolFolders(env: Environment): string[] {
  return Object.entries(TOOL_FOLDERS).flatMap(([name, places]) => env[name] ?? firstPresent(places, env) ?? []);
}

/** Commands do not get the XDG variables, so a folder that one of those has moved is named by its tool's own. */
export function movedToolFolders(host: NodeJS.ProcessEnv): Environment {
  const moved = Object.entries(TOOL_FOLDERS).flatMap(([name, places]) => {
    const folder =
      host[name] ??
      firstPresent(
        places.filter((place) => place.startsWith("$")),
        host,
      );
    return folder ? [[name, folder]] : [];
  });
  return Object.fromEntries(moved);
}

/** Each place starts with `~` or with a variable. */
export function firstPresent(places: readonly string[], env: NodeJS.ProcessEnv): string | undefined {
  return places
    .map((place) => {
      const [start = "", ...rest] = place.split("/");
      return join(env[start === "~" ? "HOME" : start.slice(1)] ?? "", ...rest);
    })
    .find((path) => isAbsolute(path) && existsSync(path));
}
