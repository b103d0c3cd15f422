// Finds a project's function from outside, by the way that its users would take.
const { existsSync, readFileSync } = require("node:fs");
const Module = require("node:module");
const { dirname, join, relative, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { types } = require("node:util");

/** @typedef {{ code: string, value: unknown }} Export */

const MAX_DEPTH = 2;

class Exports {
  /** For each file, all that its package exports and then all that it does. @type {Map<string, { own: Export[], all: Export[] }>} */
  #files = new Map();
  /** By the name under which a call imports it. @type {Map<string, unknown>} */
  modules = new Map();

  /** `translated` holds, as CommonJS, the files that Node cannot load as they are. */
  constructor(/** @type {Record<string, string>} */ translated) {
    this.translated = new Map(Object.entries(translated).map(([file, code]) => [resolve(file), code]));
    if (this.translated.size > 0) serve(this.translated);
  }

  async load(/** @type {string} */ file) {
    if (this.#files.has(file)) return;
    const main = mainOf(file);
    const own = await this.#exportsOf(resolve(file));
    this.#files.set(file, { own, all: [...(main ? await this.#exportsOf(main) : []), ...own] });
  }

  /** Forgets whatever the project's modules remember. Node keeps an ES module as it is. */
  async reload() {
    for (const path of Object.keys(require.cache)) {
      if (path.startsWith(`${resolve(".")}/`) && !path.includes("/node_modules/")) delete require.cache[path];
    }
    const files = [...this.#files.keys()];
    this.#files.clear();
    for (const file of files) await this.load(file);
  }

  /** The code that gives a function of a loaded file. @type {(file: string, label: string) => string | undefined} */
  find(file, label) {
    const { own = [], all = [] } = this.#files.get(file) ?? {};
    const name = label.split(".").at(-1);
    const functions = own.filter(({ value }) => typeof value === "function");
    const match =
      functions.find(({ code }) => code.endsWith(`.${label}`)) ??
      functions.find(({ code }) => code.endsWith(`.${name}`)) ??
      functions.find(({ value }) => Object(value).name === name) ??
      functions.find(({ code }) => /^(exports)?$/.test(name ?? "") && /\)(\.default)?$/.test(code));
    return match && all.find(({ value }) => value === match.value)?.code;
  }

  /** Nearest first. @type {(path: string) => Promise<Export[]>} */
  async #exportsOf(path) {
    const specifier = `./${relative(".", path)}`;
    const name = JSON.stringify(specifier);
    let value;
    try {
      value = require(path);
    } catch {
      value = await import(pathToFileURL(path).href).catch(() => undefined);
    }
    this.modules.set(specifier, value);
    const isModule = this.translated.has(path) || types.isModuleNamespaceObject(value);
    /** @type {Export[]} */
    let level = [{ code: isModule ? `(await import(${name}))` : `require(${name})`, value }];
    const found = [...level];
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      level = level.flatMap(membersOf);
      found.push(...level);
    }
    return found;
  }
}

/** @type {(owner: Export) => Export[]} */
function membersOf({ code, value: holder }) {
  if (Object(holder) !== holder || Array.isArray(holder)) return [];
  const names = Object.getOwnPropertyNames(holder).filter((name) => /^(?!prototype$)[a-z_$][\w$]*$/i.test(name));
  return names.flatMap((name) => {
    try {
      return { code: `${code}.${name}`, value: Object(holder)[name] };
    } catch {
      return [];
    }
  });
}

/** The entry point of the package that holds a file, if it is there without a build. */
function mainOf(/** @type {string} */ file) {
  let folder = dirname(file);
  while (folder !== "." && !existsSync(join(folder, "package.json"))) folder = dirname(folder);
  try {
    const { main = "index.js" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return require.resolve(resolve(folder, main));
  } catch {
    return null;
  }
}

/** Lets `require` load these files, by any of the names under which TypeScript imports one. */
function serve(/** @type {Map<string, string>} */ translated) {
  const loader = Object(Module);
  const { _resolveFilename: resolveName } = loader;
  const stemOf = (/** @type {string} */ path) => path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, "");
  const byStem = new Map([...translated.keys()].map((path) => [stemOf(path), path]));
  loader._resolveFilename = (
    /** @type {string} */ name,
    /** @type {Module} */ parent,
    /** @type {unknown[]} */ ...rest
  ) =>
    (/^[./]/.test(name) && byStem.get(stemOf(resolve(dirname(parent?.filename ?? "."), name)))) ||
    resolveName.call(loader, name, parent, ...rest);
  const loadScript = loader._extensions[".js"];
  const load = (/** @type {Module} */ loaded, /** @type {string} */ path) =>
    translated.has(path) ? Object(loaded)._compile(translated.get(path), path) : loadScript(loaded, path);
  for (const extension of [".js", ".ts", ".mts", ".cts"]) loader._extensions[extension] = load;
}

module.exports = { Exports };
