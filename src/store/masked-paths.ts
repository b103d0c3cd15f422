import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MASK } from "../core/secrets/index.ts";
import { escapeRegExp, unique } from "../core/text.ts";
import { readEnvFile } from "../workspace/env-files.ts";
import { readableEntries } from "../workspace/inventory.ts";
import { isEnvFile } from "../workspace/secret-files.ts";

// darn 0.1.0 took a `.env` value such as the project's name for a secret, and masked it in the paths that it stored.

const MASKED = escapeRegExp(MASK);
const MASKED_PATH = new RegExp(`(?<![\\w./@+\\\\-])[\\w./@+-]*(?:${MASKED}[\\w./@+-]*)+`, "g");

/** The folder that a stored one stood for, if only one fits whose `.env` has the missing name. */
export function unmaskedFolder(stored: string): string {
  if (!stored.includes(MASK)) return stored;
  const fitting = stored.split("/").reduce(foldersMatching, ["/"]);
  const [only, other] = fitting.filter(
    (folder) => valuesAround(folder).reduce((path, value) => path.replaceAll(value, MASK), folder) === stored,
  );
  return only && !other ? only : stored;
}

/** Puts a `.env` value back wherever that makes a path which exists. */
export function unmaskedPaths(json: string, storedFolder: string): string {
  const folder = unmaskedFolder(storedFolder);
  const values = valuesAround(folder).filter((value) => /^[\w./+=-]+$/.test(value));
  const exists = (path: string): boolean => existsSync(resolve(folder, path.replace(/^[ab]\/|\.$/g, "")));
  return json
    .replaceAll(JSON.stringify(storedFolder).slice(1, -1), () => JSON.stringify(folder).slice(1, -1))
    .replace(MASKED_PATH, (path) => values.map((value) => path.replaceAll(MASK, value)).find(exists) ?? path);
}

function foldersMatching(parents: string[], name: string): string[] {
  if (!name.includes(MASK)) return parents.map((parent) => join(parent, name));
  const pattern = new RegExp(`^${name.split(MASK).map(escapeRegExp).join(".+")}$`);
  return parents.flatMap((parent) =>
    readableEntries(parent).flatMap((entry) => (pattern.test(entry.name) ? join(parent, entry.name) : [])),
  );
}

/** Those long enough to have been masked, longest first, of the `.env` files from `folder` up to its repository's root. */
function valuesAround(folder: string): string[] {
  const own = readableEntries(folder).flatMap(({ name }) =>
    isEnvFile(name) ? Object.values(readEnvFile(join(folder, name))) : [],
  );
  const isTop = existsSync(join(folder, ".git")) || folder === dirname(folder);
  const values = own.filter((value) => value.length >= 8 && !/^[/~]|^[a-z]{1,11}$/.test(value));
  return unique([...values, ...(isTop ? [] : valuesAround(dirname(folder)))]).sort((a, b) => b.length - a.length);
}
