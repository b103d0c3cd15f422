// Loads the project's own modules afresh for each trial. Packages are loaded once, by Node.
const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");
const channel = require("./channel.cjs");
const { metered } = require("./fuel.cjs");

/** @import { Translation, Trial } from "./channel.cjs" */
/** @typedef {{ exports: unknown, ready?: unknown }} Module */

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname", "__importMeta"];
const NEEDS_TRANSLATION = /\.([cm]?ts|[jt]sx|mjs)$/;
const MODULE_SYNTAX = /^[ \t]*(import[\s{*"']|export[\s{*])/m;

/** @type {Map<string, Function>} The files that no trial has changed. */
const compiled = new Map();
/** @type {Map<string, string>} */
const resolved = new Map();

class Modules {
  /** @type {Map<string, Module>} */
  #loaded = new Map();

  /**
   * @param {string} root
   * @param {Trial["files"]} changed
   * @param {Record<string, unknown>} substitutes What to give in place of the modules of these names.
   * @param {(path: string, module: Module) => void} onLoad
   */
  constructor(root, changed, substitutes, onLoad) {
    this.root = root;
    this.changed = changed;
    this.substitutes = substitutes;
    this.onLoad = onLoad;
  }

  /** @returns {unknown} A promise, if the file awaits at its top level. */
  runMain(/** @type {string} */ path) {
    this.main = { exports: {} };
    return this.#load(path, this.main).ready;
  }

  /**
   * @param {string} path
   * @param {Module} module
   * @returns {Module}
   */
  #load(path, module = { exports: {} }) {
    if (this.#loaded.has(path)) return /** @type {Module} */ (this.#loaded.get(path));
    this.#loaded.set(path, module);
    const native = createRequire(path);
    const require = Object.assign((/** @type {string} */ name) => this.#require(name, path, native), native, {
      main: this.main,
    });
    const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
    module.ready = this.#compile(path).call(module.exports, module.exports, require, module, path, dirname(path), meta);
    this.onLoad(path, module);
    return module;
  }

  /**
   * @param {string} name
   * @param {string} from
   * @param {NodeJS.Require} native
   * @returns {unknown}
   */
  #require(name, from, native) {
    if (Object.hasOwn(this.substitutes, name)) return this.substitutes[name];
    const key = `${from}\0${name}`;
    if (!resolved.has(key)) resolved.set(key, typescriptFile(name, from) ?? native.resolve(name));
    const path = /** @type {string} */ (resolved.get(key));
    const isOwn = path.startsWith(`${this.root}/`) && !/\/node_modules\/|\.(node|json)$/.test(path);
    return isOwn ? this.#load(path).exports : native(path);
  }

  /** @param {string} path */
  #compile(path) {
    const file = this.changed[path];
    if (file) return compile(path, Buffer.from(file.text, file.encoding).toString());
    if (!compiled.has(path)) compiled.set(path, compile(path, readFileSync(path, "utf8")));
    return /** @type {Function} */ (compiled.get(path));
  }
}

/**
 * TypeScript imports a file with no extension, or with that of its output.
 * @param {string} name
 * @param {string} from
 */
function typescriptFile(name, from) {
  if (!name.startsWith(".")) return undefined;
  const path = resolve(dirname(from), name);
  if (!/\.[cm]?tsx?$/.test(from) && [path, `${path}.js`].some(existsSync)) return undefined;
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  return [".ts", ".tsx", ".mts", ".cts", "/index.ts"].map((ending) => stem + ending).find(existsSync);
}

/**
 * @param {string} filename
 * @param {string} text
 */
function compile(filename, text) {
  const source = text.replace(/^\uFEFF?(#!.*)?/, "");
  if (!NEEDS_TRANSLATION.test(filename) && !MODULE_SYNTAX.test(source)) {
    return compileFunction(metered(source), PARAMETERS, { filename });
  }
  channel.send({ translate: filename, text: source });
  const { code, message, line } = /** @type {Translation} */ (channel.receive());
  if (code === undefined) throw Object.assign(new SyntaxError(message), { stack: `${filename}:${line}` });
  const body = metered(code).replaceAll("import.meta", "__importMeta");
  // The block lets a module declare a `require` or a `__dirname` of its own.
  try {
    return compileFunction(`"use strict"; {${body}\n}`, PARAMETERS, { filename });
  } catch {
    return compileFunction(`"use strict"; return (async () => {${body}\n})();`, PARAMETERS, { filename });
  }
}

module.exports = { Modules };
