/** Installed packages. They count as ignored even where no .gitignore says so. */
export const PACKAGE_FOLDERS = ["node_modules", ".venv", ".tox", ".nox", "__pypackages__"];

const CACHE =
  /(^|\/)(__pycache__|\.[a-z]+_cache|\.hypothesis|\.nyc_output|htmlcov|\.DS_Store|\.coverage(\.[^/]+)?|[^/]+\.pyc)(\/|$)/;
const DEBRIS =
  /(^|\/)(coverage\/.*\.(json|info|html|css|png|xml)|coverage\.xml|nohup\.out|[^/]+\.egg-info\/.*)$|\.(log|orig|rej|bak|tmp|swp)$/;

/** Made again on demand, and stale in a copy. */
export function isCache(path: string): boolean {
  return CACHE.test(path);
}

/** What running and editing leave behind. A new file of this kind is no part of a fix. */
export function isDebris(path: string): boolean {
  return isCache(path) || DEBRIS.test(path);
}
