import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Environment } from "../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../languages/index.ts";

/**
 * The download and build caches of the tools that `names`, a project's files and programs, speak of. A run may come to
 * have one of its own, in `runDir`.
 */
export function packageCaches(env: Environment, names: readonly string[], runDir: string): string[] {
  const home = env.HOME ?? "/";
  return TOOLCHAINS.flatMap(({ caches, buildCache: build }) => {
    if (!caches || !names.some((name) => caches.sign.test(name))) return [];
    const built = build ? [env[build.variable] ?? join(home, ".cache", build.name), join(runDir, build.name)] : [];
    return [...caches.folders(env, home), ...built];
  });
}

/** Points each tool at the first of its build caches that can be lent, or else at one in /tmp, which outlasts a command. */
export function buildCacheVariables(caches: readonly string[], canLend: boolean): Record<string, string> {
  const variables = TOOLCHAINS.flatMap(({ buildCache: build }) => {
    const candidates = caches.filter((cache) => basename(cache) === build?.name);
    if (!build || candidates.length === 0) return [];
    return [[build.variable, candidates.find((cache) => canLend && existsSync(cache)) ?? `/tmp/${build.name}`]];
  });
  return Object.fromEntries(variables);
}
