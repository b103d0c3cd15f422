import { basename } from "node:path";
import { type Command, quoteWord } from "../../core/command.ts";
import type { Place } from "../place.ts";
import type { Expansion } from "./expansion.ts";

const QUIET = /^(-s|--silent|-q|--quiet|--offline)$/;

/** The scripts of the package.json in this very folder. */
export function scriptsOf(place: Place): Map<string, string> {
  try {
    const scripts = Object.entries(JSON.parse(place.text("package.json")).scripts);
    return new Map(scripts.flatMap(([name, line]) => (typeof line === "string" ? [[name, line]] : [])));
  } catch {
    return new Map();
  }
}

/** What `npm test -- x`, `pnpm run unit` and the like would run. */
export function expandPackageScript([program = "", ...rest]: Command, place: Place): Expansion | null {
  const manager = basename(program);
  const home = place.upwards().find((above) => above.has("package.json"));
  if (!/^(npm|pnpm|yarn)$/.test(manager) || !home) return null;
  const words = rest.filter((word) => !QUIET.test(word));
  const [given = "", ...args] = /^run(-script)?$/.test(words[0] ?? "") ? words.slice(1) : words;
  const name = given === "t" ? "test" : given;
  const scripts = scriptsOf(home);
  const script = scripts.get(name);
  // Before `--`, an option is npm's own, and may send it to another package.
  if (script === undefined || (manager === "npm" && /^-(?!-$)/.test(args[0] ?? ""))) return null;

  const programs = home.upwards().map(({ folder }) => `$PWD/${home.routeTo(folder)}/node_modules/.bin`);
  const setUp = [
    ...(home.folder === place.folder ? [] : [`cd ${quoteWord(place.routeTo(home.folder))}`]),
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
    place: home,
  };
}
