import { delimiter, join } from "node:path";
import type { Toolchain } from "../facts/toolchain.ts";

export const toolchain: Toolchain = {
  programs: ["go"],
  locators: ["GOROOT", "GOPATH", "GOMODCACHE", "GOCACHE"],
  passed: ["GOFLAGS"],
  installationVariables: ["GOROOT"],
  caches: {
    sign: /(^|[/.])go(\.mod)?$/,
    folders: (env, home) => [env.GOMODCACHE ?? join(env.GOPATH?.split(delimiter)[0] ?? join(home, "go"), "pkg/mod")],
  },
  // Into an empty one Go compiles its whole standard library.
  buildCache: { variable: "GOCACHE", name: "go-build" },
};
