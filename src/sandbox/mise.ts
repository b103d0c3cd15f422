import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify, type TomlTable } from "smol-toml";
import { tryOr } from "../core/errors.ts";
import { foldersAbove } from "../core/paths.ts";
import type { Environment } from "../languages/facts/toolchain.ts";
import { firstPresent, TOOL_FOLDERS } from "./tool-folders.ts";

const GLOBAL = [
  "$MISE_GLOBAL_CONFIG_FILE",
  "$MISE_CONFIG_DIR/config.toml",
  "$XDG_CONFIG_HOME/mise/config.toml",
  "~/.config/mise/config.toml",
];
const LOCAL = ["mise.toml", ".mise.toml", "mise.local.toml"];
const VERSION_SETTING = "idiomatic_version_file_enable_tools";

/**
 * What mise's shims need to choose versions. Its files outside the project also hold the user's variables and tokens,
 * so commands get one in `dir` with the versions alone.
 */
export function miseEnvironment(host: NodeJS.ProcessEnv, root: string, dir: string): Environment {
  if (!firstPresent(["$MISE_DATA_DIR", ...(TOOL_FOLDERS.MISE_DATA_DIR ?? [])], host)) return {};
  const above = foldersAbove(root).flatMap((folder) => LOCAL.map((name) => `${folder}/${name}`));
  const configs = [firstPresent(GLOBAL, host) ?? [], above]
    .flat()
    .map((path) => tryOr({}, () => parse(readFileSync(path, "utf8"))));
  const merged = (name: string): TomlTable => Object.assign({}, ...configs.map((config: TomlTable) => config[name]));
  const tools = Object.entries(merged("tools")).map(([name, value]) => [name, [value].flat().map(versionOf)]);
  const file = join(dir, "mise.toml");
  const settings = { [VERSION_SETTING]: merged("settings")[VERSION_SETTING] ?? [] };
  writeFileSync(file, stringify({ tools: Object.fromEntries(tools), settings }));
  // The project's own file can do no more in the sandbox than its tests can.
  return { MISE_GLOBAL_CONFIG_FILE: file, MISE_TRUSTED_CONFIG_PATHS: `${root}:${dir}` };
}

/** A tool's other options may name a private address. */
function versionOf(entry: unknown): string {
  return String(typeof entry === "object" && entry !== null && "version" in entry ? entry.version : entry);
}
