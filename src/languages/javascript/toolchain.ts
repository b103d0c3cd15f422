import { join } from "node:path";
import { listOf } from "../../core/text.ts";
import type { Toolchain } from "../facts/toolchain.ts";

export const toolchain: Toolchain = {
  programs: ["node", "npm", "pnpm", "yarn"],
  locators: [],
  passed: ["NODE_PATH"],
  searchPathVariables: ["NODE_PATH"],
  inProject: ["node_modules"],
  folders: {
    COREPACK_HOME: ["$XDG_CACHE_HOME/node/corepack", "~/.cache/node/corepack"],
    PNPM_HOME: ["$XDG_DATA_HOME/pnpm", "~/.local/share/pnpm", "~/Library/pnpm"],
    NVM_DIR: [],
    VOLTA_HOME: ["~/.volta"],
    PLAYWRIGHT_BROWSERS_PATH: [
      "$XDG_CACHE_HOME/ms-playwright",
      "~/.cache/ms-playwright",
      "~/Library/Caches/ms-playwright",
    ],
  },
  versionFiles: [".nvmrc", ".node-version"],
  credentialFiles: ["etc/npmrc"],
  caches: { sign: /(^|\/)\.pnp\.c?js$/, folders: (_, home) => [join(home, ".yarn/berry/cache")] },
  libraryName: /^node_modules$/,
  environment: { npm_config_update_notifier: "false" },
  // npm would otherwise wait over a minute before it says that there is no network.
  offline: { npm_config_fetch_retries: "0" },
  async describe({ root, cwd, read, namesIn, isOwnRuntime }) {
    const declared = read("package.json");
    if (declared === null) return null;
    const installed = [cwd, root]
      .map((folder) => namesIn(join(folder, "node_modules")))
      .find((names) => names.length > 0)
      ?.filter((name) => declared.includes(name.startsWith("@") ? `"${name}/` : `"${name}"`));
    return `node${isOwnRuntime("node") ? ` is ${process.version} and` : ""} has these packages: ${listOf(installed ?? [], 50) || "none"}.`;
  },
};
