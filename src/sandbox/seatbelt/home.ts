import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { tryOr } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import type { Environment } from "../../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../../languages/index.ts";
import { locatesToolchain } from "../environment.ts";
import { linkPaths } from "../link-paths.ts";
import type { Launch, View } from "../sandbox.ts";

const made = new WeakMap<AbortSignal, Set<string>>();

export function homeOf({ scratch }: View): string {
  return `${scratch}-home`;
}

/**
 * The variables for a home folder that lasts until the copy is reset, and links to what commands may read of the real
 * one. In the real one, git, cargo and Maven would see their settings, be refused them, and stop.
 */
export function privateHome(
  { env, view, untilReset }: Pick<Launch, "env" | "view" | "untilReset">,
  readable: readonly string[],
): Environment {
  const [real = "/", home] = [env.HOME, homeOf(view)];
  const homes = made.get(untilReset) ?? new Set();
  if (!homes.has(home)) {
    makeAnew(home);
    linkPaths(readable, real, home);
    made.set(untilReset, homes.add(home));
  }
  const isClosed = (path: string): boolean =>
    path.startsWith(`${real}/`) &&
    !path.includes(":") &&
    ![view.root, ...readable].some((open) => isWithin(open, path));
  const moved = Object.entries(env)
    .filter(([name, value]) => locatesToolchain(name) && isClosed(value))
    .map(([name, value]) => [name, join(home, relative(real, value))]);
  const told = TOOLCHAINS.flatMap(({ homeOption }) => homeOption ?? []).map(({ variable, prefix }) => [
    variable,
    `${env[variable] ?? ""} ${prefix}${home}`.trim(),
  ]);
  return { ...Object.fromEntries([...moved, ...told]), HOME: home };
}

/** What a command has made impossible to remove goes with the workspace. */
function makeAnew(folder: string): void {
  if (existsSync(folder)) {
    const aside = mkdtempSync(`${folder}-old-`);
    renameSync(folder, aside);
    tryOr(undefined, () => rmSync(aside, { recursive: true }));
  }
  mkdirSync(folder);
}
