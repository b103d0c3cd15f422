import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isObject } from "../../../core/json.ts";
import { isWithin } from "../../../core/paths.ts";
import type { SetupFacts } from "../../facts/setup.ts";
import { manifestIn, recipe } from "./recipe.ts";

const DEPENDENCY_KEYS = /ependencies|^(bin|workspaces|overrides|resolutions|pnpm|packageManager)$/;

export const setup: SetupFacts = {
  programs: /^(node|np[mx]|pnp[mx]|yarn|bunx?|tsx|jest|vitest|mocha|ava|tap|turbo|nx)$/,
  manifest: /^package\.json$/,
  locks: ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
  isWorkspace: ({ has, text }) => has("pnpm-workspace.yaml") || "workspaces" in manifestIn(text("package.json")),
  recipe,
  prepareFor: (line, site) => (/\b(pnpm|yarn)\b/.test(line) ? (recipe(site)?.prepare ?? []) : []),
  inputs:
    /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|binding\.gyp|patches\/[^/]+\.patch|[^/]+\.prisma)$/,
  dependenciesIn: (path, text) =>
    basename(path) === "package.json"
      ? Object.entries(manifestIn(text)).filter(([key]) => DEPENDENCY_KEYS.test(key))
      : text,
  missing:
    /^npm (error|ERR!) .*(request to \S+ failed|npx canceled due to missing packages)|node_modules missing|Command "\S+" not found|running an install might help|doesn't seem to (have been installed|be present in your lockfile)/m,
  registries: {
    hosts: ["registry.npmjs.org", "registry.yarnpkg.com"],
    variables:
      /^(npm_config_(.*registry|\/\/.*|_auth\w*|cafile|strict.ssl|userconfig)|NPM_\w*TOKEN|NODE_AUTH_TOKEN|YARN_(NPM_\w+|REGISTRY)|COREPACK_NPM_\w+)$/i,
    userFiles: (env, home) =>
      [
        env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(home, ".npmrc"),
        ...[".yarnrc", ".yarnrc.yml", ".config/pnpm/rc", ".bunfig.toml"].map((name) => join(home, name)),
        "/etc/npmrc",
      ].map((path) => ({ path })),
    projectFiles: /(^|\/)\.(npmrc|yarnrc(\.yml)?)$/,
    setting: /registry(_?Server)?["']?\s*[=: ].*/gi,
  },
  installerVariables: ({ proxy, temporary }) => ({
    ...{ npm_config_proxy: proxy.origin, npm_config_https_proxy: proxy.origin },
    ...{ npm_config_audit: "false", npm_config_fund: "false", npm_config_engine_strict: "false" },
    ...{ npm_config_fetch_retry_mintimeout: "1000", npm_config_fetch_retry_maxtimeout: "5000" },
    ...{ npm_config_cache: join(temporary, "npm"), npm_config_store_dir: join(temporary, "pnpm") },
    // Git's hooks are of no use in a copy, and browsers would go to the home folder, which is not kept.
    ...{ HUSKY: "0", CYPRESS_INSTALL_BINARY: "0", PUPPETEER_SKIP_DOWNLOAD: "1", PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: "1" },
  }),
  leaves: {
    packages: /(^|\/)\.yarn\/(cache|unplugged)$/,
    metadata: /(^|\/)(\.pnp\.[^/]+|\.yarn\/.*|\.husky\/.*)$/,
    waste: /(^|\/)\.(pnpm-store|turbo|nx)$/,
  },
  activate(folder) {
    if (folder.endsWith("/.yarn/cache")) {
      return { programs: folder, variables: { YARN_ENABLE_GLOBAL_CACHE: "false" } };
    }
    // pnpm would take the copy for another project, and install again.
    const variables = { pnpm_config_verify_deps_before_run: "false" };
    return basename(folder) === "node_modules" ? { programs: join(folder, ".bin"), variables } : null;
  },
  frozenSources({ tree, folders, files: made }, { files, text }) {
    const named = (name: string): string[] => files.filter((path) => basename(path) === name);
    // npm links a folder that `file:` names, and the others copy it. pnpm's lock file also lists injected members.
    const isLinked =
      folders.some((folder) => existsSync(join(tree, folder, ".package-lock.json"))) &&
      !/^install-links *= *true/m.test(text(".npmrc"));
    const copied = [
      ...named("package.json").flatMap((path) => (isLinked ? [] : foldersNamedBy(path, manifestIn(text(path))))),
      ...named("pnpm-lock.yaml").flatMap((path) =>
        (text(path).match(/(?<=\{directory: )[^,]+/g) ?? []).map((folder) => join(dirname(path), folder)),
      ),
    ];
    const compiles = made.some((path) => path.endsWith(".node"));
    return files.filter(
      (path) => copied.some((folder) => isWithin(folder, path)) || (compiles && /\.(c|cc|cpp|h|hpp|rs)$/.test(path)),
    );
  },
};

function foldersNamedBy(path: string, { dependencies, devDependencies }: Record<string, unknown>): string[] {
  const versions = [dependencies, devDependencies].filter(isObject).flatMap(Object.values);
  return versions.flatMap((version) => {
    const folder = /^file:(.+)/.exec(String(version))?.[1];
    return folder ? join(dirname(path), folder) : [];
  });
}
