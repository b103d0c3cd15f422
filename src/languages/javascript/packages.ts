import { isBuiltin } from "node:module";
import { join } from "node:path";
import { isObject, parseJson } from "../../core/json.ts";
import type { PackageFacts, PathAlias } from "../facts/packages.ts";
import { quotedIn } from "../manifest-text.ts";

const IMPORT = /(?:\bfrom|\bimport|\b(?:import|require|mock)\s?\()\s?["']([^"'\s./#][^"'\s]*)["']/g;
const RUNNER_CONFIG = /^\.?(vite|vitest|jest|babel|mocha|webpack|karma)(rc)?\./;
/** What these files must hold to steer the members: a runner's settings, or a task that waits for a named package. */
const STEERING: Readonly<Record<string, RegExp>> = {
  "package.json": /"(jest|mocha)"\s*:\s*\{/,
  "turbo.json": /\w#\w/,
  "turbo.jsonc": /\w#\w/,
  "nx.json": /"(projects|implicitDependencies)"/,
};

export const packages: PackageFacts = {
  members: [
    { file: "package.json", manifest: "package.json", read: (text) => listedIn(fieldOf(text, "workspaces")) },
    { file: "lerna.json", manifest: "package.json", read: (text) => listedIn(parseJson(text)) },
    { file: "pnpm-workspace.yaml", manifest: "package.json", read: pnpmMembers },
    { file: "nx.json", manifest: "project.json", read: () => ["**"] },
  ],
  imports: (text) =>
    [...text.matchAll(IMPORT)].map(([, name = ""]) => name).filter((name) => !/^node:/.test(name) && !isBuiltin(name)),
  listsEveryImport: true,
  aliases: { files: /(^|\/)[tj]sconfig[\w.-]*\.json$/, read: compilerPaths },
  programs(manifest) {
    const [bin, name] = [fieldOf(manifest, "bin"), fieldOf(manifest, "name")];
    return typeof bin === "string" ? [String(name).replace(/^@.*\//, "")] : Object.keys(Object(bin));
  },
  isSharedConfig: (name, text) => RUNNER_CONFIG.test(name) || (STEERING[name]?.test(text) ?? false),
};

function fieldOf(manifest: string, name: string): unknown {
  return Object(parseJson(manifest.trim()))[name];
}

function listedIn(value: unknown): string[] {
  const list = isObject(value) ? value.packages : value;
  return Array.isArray(list) ? list.map(String) : [];
}

function pnpmMembers(text: string): string[] {
  const list = /^packages:(.*(?:\n(?:[ \t-].*|$))*)/m.exec(text.replace(/\r|(?<=^|\s)#.*/g, ""))?.[1] ?? "";
  const items = list.includes("[") ? list.split(/[[\],]/) : list.split(/^\s*- /m);
  return items.map((item) => item.trim().replace(/^["']|["']$/g, "")).filter(Boolean);
}

function compilerPaths(text: string): PathAlias[] {
  const base = /"baseUrl"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? ".";
  const entries = text.split(/"paths"\s*:/)[1]?.split(/(?<!\$\{\w{1,20})\}/)[0] ?? "";
  return [...entries.matchAll(/"([^"\n]+)"\s*:\s*\[([^\]]*)/g)].flatMap(([, name = "", targets = ""]) =>
    quotedIn(targets).map((target) => ({ name, target: join(base, target) })),
  );
}
