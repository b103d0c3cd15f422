import { basename, dirname, join } from "node:path";
import { unique } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { quotedIn } from "../../languages/manifest-text.ts";
import { MANIFESTS, type PackageLayout } from "./layout.ts";
import { PackageNames } from "./names.ts";

const WORD = /@?[\p{L}\p{N}_./-]+/gu;
const ROUTE = /\$\w+|[\p{L}\p{N}_@.+/-]+/gu;
/** Code that puts a path together from pieces. */
const CLIMBS = /["']\.\.\/?["']|\b(parents?|dirname)\b/;
/** Every string is a candidate for a name, so sentences are told from command lines by their length. */
const MAX_COMMAND_LENGTH = 200;

/** `isWhole` where it is a folder of which any package inside may be meant. */
export type PathReference = { path: string; isWhole: boolean };

/**
 * Finds what a file may load, start or read, whether or not a manifest declares it. It goes by the file's text, and
 * errs towards more: a path in a comment counts too.
 */
export function referenceFinder(layout: PackageLayout): (file: string) => PathReference[] {
  const { snapshot } = layout;
  const names = new PackageNames(layout);

  const manifestWords = new Map<string, Set<string>>();
  function isDeclared(name: string, file: string): boolean {
    const packageName = /^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? name;
    return layout.around(file).some(({ folder, manifests }) => {
      const read = (): string[] =>
        [...manifests.keys()].flatMap((each) => quotedIn(snapshot.text(join(folder, each)) ?? ""));
      const words = manifestWords.get(folder) ?? new Set(read());
      manifestWords.set(folder, words);
      return words.has(packageName) || words.has(`@types/${packageName}`);
    });
  }

  function byName(file: string, text: string, strings: readonly string[]): PathReference[] {
    const facts = languageOf(file)?.ecosystem?.packages;
    const imports = unique(facts?.imports?.(text) ?? []);
    const isUnknown = (name: string): boolean => names.lookUp(name) === null && !isDeclared(name, file);
    if (facts?.listsEveryImport && imports.some(isUnknown)) return [{ path: ".", isWhole: true }];
    const isWordList = MANIFESTS.has(basename(file)) || !(facts || file.endsWith(".json"));
    const starts = strings.flatMap((string) => (string.length > MAX_COMMAND_LENGTH ? [] : namesIn(string)));
    const words = unique([...imports, ...(isWordList ? (text.match(WORD) ?? []) : starts)]);
    const named = words.flatMap((word) =>
      (names.lookUp(word) ?? []).map((path) => ({ path, isWhole: !layout.packages.has(path) })),
    );
    const folders = CLIMBS.test(text) ? [...layout.packages.keys()] : [];
    return [
      ...named,
      ...folders.filter((path) => strings.includes(basename(path))).map((path) => ({ path, isWhole: false })),
    ];
  }

  function byPath(file: string, text: string, strings: readonly string[]): PathReference[] {
    const bases = unique([
      dirname(file),
      ...layout.around(file).flatMap(({ folder, manifests }) => (manifests.size > 0 ? folder : [])),
      ".",
    ]);
    const routes = unique([...strings, ...(text.match(ROUTE) ?? []).filter((route) => route.includes("/"))]);
    // In settings, `../..` only says where the workspace begins.
    const mayWalk = languageOf(file) !== null || snapshot.links.has(file);
    return routes
      .filter((route) => route.includes("/") || route === "..")
      .flatMap((route) =>
        bases.map((base, index) => ({
          path: join(base, route).replace(/\/$/, ""),
          isWhole: index === 0 && mayWalk && /^\/?\.\.(\/|$)/.test(route),
        })),
      )
      .filter(
        ({ path, isWhole }) =>
          !/^\.\.(\/|$)/.test(path) && (isWhole || !`./${file}`.startsWith(path === "." ? "./" : `./${path}/`)),
      );
  }

  return (file) => {
    const text = snapshot.read(file)?.bytes.toString() ?? "";
    if (text.includes("\0")) return [];
    const strings = unique([...quotedIn(text), ...[...text.matchAll(/`([^`\n]*)`/g)].map(([, inner = ""]) => inner)]);
    return [...byName(file, text, strings), ...byPath(file, text, strings)];
  };
}

/** A string may be a name, or a command line that starts with one or gives one to a launcher or an option. */
function namesIn(string: string): string[] {
  const words = string.match(WORD) ?? [];
  return / -|^\w*x /.test(string) ? words : words.slice(0, 1);
}
