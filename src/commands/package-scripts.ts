import { basename, relative } from "node:path";
import { type Command, quoteWord } from "../core/command.ts";
import { withoutBom } from "../core/file-text.ts";
import { parseJson } from "../core/json.ts";
import type { CommandFolder, Expansion } from "./expansion.ts";

const QUIET = /^(-s|--silent|-q|--quiet|--offline)$/;
const MANAGER = /^(npm|yarn|pnpm|bun|npm-run-all|run-[sp])$/;

export type PackageJson = Partial<Record<"scripts" | "dependencies" | "devDependencies", Record<string, unknown>>> &
  Partial<Record<"name" | "main" | "module" | "exports" | "bin", unknown>>;

export function readPackageJson(text: string): PackageJson {
  return Object(parseJson(withoutBom(text)));
}

export function scriptsOf(manifest: string): Map<string, string> {
  const scripts = Object.entries(readPackageJson(manifest).scripts ?? {});
  return new Map(scripts.flatMap(([name, line]) => (typeof line === "string" ? [[name, line]] : [])));
}

/** Every script that these words may run, hooks included. */
export function scriptsNamedIn(manifest: string, words: Command): string[] {
  const scripts = scriptsOf(words.some((word) => MANAGER.test(word)) ? manifest : "");
  const names = words
    .map((word) => (word === "t" ? "test" : word))
    .flatMap((name) => [`pre${name}`, name, `post${name}`]);
  return names.flatMap((name) => scripts.get(name) ?? []);
}

/** Exactly what `npm test -- x`, `pnpm run unit` and the like would run. */
export function expandPackageScript([program = "", ...rest]: Command, cwd: CommandFolder): Expansion | null {
  const manager = basename(program);
  const home = cwd.upwards().find((above) => above.has("package.json"));
  if (!/^(npm|pnpm|yarn)$/.test(manager) || !home) return null;
  const words = rest.filter((word) => !QUIET.test(word));
  const [given = "", ...args] = /^run(-script)?$/.test(words[0] ?? "") ? words.slice(1) : words;
  const name = given === "t" ? "test" : given;
  const scripts = scriptsOf(home.text("package.json"));
  const script = scripts.get(name);
  // Before `--`, an option is npm's own, and may send it to another package.
  if (script === undefined || (manager === "npm" && /^-(?!-$)/.test(args[0] ?? ""))) return null;

  const programs = home.upwards().map(({ path }) => `$PWD/${relative(home.path, path) || "."}/node_modules/.bin`);
  const setUp = [
    ...(home.path === cwd.path ? [] : [`cd ${quoteWord(relative(cwd.path, home.path))}`]),
    `export PATH="${programs.join(":").replaceAll("/./", "/")}:$PATH"`,
  ];
  const hook = (hookName: string): string[] =>
    scripts.has(hookName) ? [`${quoteWord(program)} run ${quoteWord(hookName)}`] : [];
  const passed = args.slice(args[0] === "--" ? 1 : 0).map(quoteWord);
  return {
    setUp,
    before: hook(`pre${name}`),
    line: [script, ...passed].join(" "),
    after: hook(`post${name}`),
    folder: home.path,
  };
}
