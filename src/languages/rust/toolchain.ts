import { join } from "node:path";
import type { Toolchain } from "../facts/toolchain.ts";

export const toolchain: Toolchain = {
  programs: ["cargo"],
  locators: ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"],
  searchPathVariables: ["RUSTUP_HOME"],
  inHome: [".rustup"],
  versionFiles: ["rust-toolchain", "rust-toolchain.toml"],
  libraryName: /^rustlib$/,
  offline: { CARGO_NET_RETRY: "0" },
  caches: {
    sign: /(^|\/)(cargo|Cargo\.toml)$/,
    folders: (env, home) => ["registry", "git"].map((name) => join(env.CARGO_HOME ?? join(home, ".cargo"), name)),
  },
};
