import { join } from "node:path";
import { quoteWord } from "../../core/command.ts";
import type { Precompilation, SetupFacts } from "../facts/setup.ts";

/** These send the build to a place that the cleaning does not reach. */
const BUILDS_ELSEWHERE = /^(-r|--(release|profile|target|target-dir|config|manifest-path))(=|$)/;
/** Cargo judges local crates by their files' times, so none may stay. With no crate named, it removes everything. */
const CLEAN_LOCAL_CRATES = String.raw`cargo clean $(cargo tree --workspace --all-features --prefix none | sed -n 's|^\([^ ]*\) v.* (/.*|-p \1|p' | sort -u)`;

export const setup: SetupFacts = {
  programs: /^cargo$/,
  manifest: /^Cargo\.toml$/,
  locks: ["Cargo.lock"],
  isWorkspace: ({ text }) => /^\[workspace\b/m.test(text("Cargo.toml")),
  recipe: ({ text, check }) =>
    /^\[(workspace\b|.*dependencies)/m.test(text("Cargo.toml"))
      ? { install: ["cargo fetch"], precompile: compileOnly(check) }
      : null,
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

function compileOnly([program, verb, ...rest]: readonly string[]): Precompilation | undefined {
  const own = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  const words = program === "cargo" && verb === "test" ? own.filter((word) => word !== "--doc") : [];
  if (words.some((word) => BUILDS_ELSEWHERE.test(word))) return undefined;
  return {
    line: `{ ${["cargo test --no-run", ...words.map(quoteWord)].join(" ")}; ${CLEAN_LOCAL_CRATES}; }`,
    output: "target",
  };
}
