import { allFacts } from "../languages/index.ts";

/** Installed packages. They count as ignored even where no .gitignore says so. */
export const PACKAGE_FOLDERS = ["node_modules", ".venv", ".tox", ".nox", "__pypackages__"];

const CACHE_FOLDERS = allFacts(({ toolchain }) => toolchain?.cacheFolders);
const CACHE = /(^|\/)(\.nyc_output|\.DS_Store|\.coverage(\.[^/]+)?|[^/]+\.pyc)(\/|$)/;
const DEBRIS =
  /(^|\/)(coverage\/.*\.(json|info|html|css|png|xml)|coverage\.xml|nohup\.out|[^/]+\.egg-info\/.*)$|\.(log|orig|rej|bak|tmp|swp)$/;

/** Made again on demand, and stale in a copy. */
export function isCache(path: string): boolean {
  return CACHE.test(path) || path.split("/").some((name) => CACHE_FOLDERS.includes(name));
}

/** What running and editing leave behind. A new file of this kind is no part of a fix. */
export function isDebris(path: string): boolean {
  return isCache(path) || DEBRIS.test(path);
}
