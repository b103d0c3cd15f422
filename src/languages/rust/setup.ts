import { join } from "node:path";
import type { SetupFacts } from "../facts/setup.ts";

export const setup: SetupFacts = {
  programs: /^cargo$/,
  manifest: /^Cargo\.toml$/,
  locks: ["Cargo.lock"],
  isWorkspace: ({ text }) => /^\[workspace\b/m.test(text("Cargo.toml")),
  recipe: ({ text }) =>
    /^\[(workspace\b|.*dependencies)/m.test(text("Cargo.toml")) ? { install: ["cargo fetch"] } : null,
  inputs: /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.cargo\/config(\.toml)?)$/,
  dependenciesIn: (path, text) =>
    path.endsWith("Cargo.toml")
      ? text.split(/^(?=\[)/m).filter((table) => /^\[(workspace|patch|features|.*dependencies)/.test(table))
      : text,
  missing: /^error: (failed to (get|download) |no matching package named)/m,
  registries: {
    hosts: ["index.crates.io", "static.crates.io"],
    variables: /^CARGO_(REGISTRY|REGISTRIES|HTTP|NET)_/,
    userFiles: (env, home) =>
      ["config.toml", "config", "credentials.toml", "credentials"].map((name) => ({
        path: join(env.CARGO_HOME ?? join(home, ".cargo"), name),
        inStore: `cargo/${name}`,
      })),
    projectFiles: /(^|\/)\.cargo\/config(\.toml)?$/,
    setting: /\b(index|registry)\s*=.*/gi,
  },
  installerVariables: ({ proxy }) => ({ CARGO_HTTP_PROXY: proxy.origin }),
  store: { folder: "cargo", variables: (CARGO_HOME) => ({ CARGO_HOME }), offline: { CARGO_NET_OFFLINE: "true" } },
  leaves: { waste: /(^|\/)target$/ },
};
