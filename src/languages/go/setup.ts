import { join } from "node:path";
import { quoteWord } from "../../core/command.ts";
import type { Precompilation, SetupFacts } from "../facts/setup.ts";

export const setup: SetupFacts = {
  programs: /^(go|gotestsum)$/,
  manifest: /^go\.(mod|work)$/,
  locks: ["go.work"],
  isWorkspace: ({ has }) => has("go.work"),
  recipe: ({ has, text, check }) =>
    has("go.work") || (/^require\b/m.test(text("go.mod")) && !has("vendor/modules.txt"))
      ? // Before Go 1.17, go.mod did not list all that the tests import.
        {
          install: ["go mod download"],
          finish: ["go list -e -deps -test ./... >/dev/null"],
          precompile: compileOnly(check),
        }
      : null,
  inputs: /(^|\/)go\.(mod|sum|work|work\.sum)$/,
  missing: /^\S+: \S+@v\S+: (Get "|module lookup disabled)/m,
  registries: {
    hosts: ["proxy.golang.org", "sum.golang.org"],
    variables: /^GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB|INSECURE|AUTH)$/,
    userFiles: (env, home) =>
      [env.XDG_CONFIG_HOME ?? join(home, ".config"), join(home, "Library/Application Support")].map((folder) => ({
        path: join(folder, "go/env"),
      })),
    setting: /^GO(PROXY|SUMDB)=.*/gm,
  },
  // It notes the state of the checksum database there.
  installerVariables: ({ temporary }) => ({ GOPATH: join(temporary, "go") }),
  store: { folder: "go", variables: (GOMODCACHE) => ({ GOMODCACHE }), offline: { GOPROXY: "off" } },
};

/** Go's cache goes by content, so the project's own packages may stay in it. */
function compileOnly([program, verb, ...rest]: readonly string[]): Precompilation {
  const words = program === "go" && verb === "test" ? rest : ["./..."];
  return { line: ["go test -count=1 -exec=true", ...words.map(quoteWord)].join(" ") };
}
