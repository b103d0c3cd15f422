// Loads the assertions and spies of the project's own Jest or Vitest, without their runners.
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

/** @type {Record<string, (testFile: string) => object | Promise<object>>} */
const LOADERS = {
  jest(testFile) {
    // Each package is sure to be found only from the one that depends on it.
    const from = (/** @type {string[]} */ ...names) =>
      createRequire(names.reduce((file, name) => createRequire(file).resolve(name), testFile));
    const circus = ["jest", "@jest/core", "jest-config", "jest-circus"];
    const { expect } = from(...circus, "@jest/expect")("expect");
    const mocker = new (from(...circus, "jest-runtime")("jest-mock").ModuleMocker)(globalThis);
    return { expect, jest: mocker };
  },

  async vitest(testFile) {
    // Vitest refuses to load outside one of its workers.
    /** @type {Record<string, unknown>} */ (globalThis).__vitest_worker__ = {
      environment: { name: "node" },
      config: {},
      filepath: testFile,
    };
    const manifest = pathToFileURL(createRequire(testFile).resolve("vitest/package.json"));
    const { assert, expect, vi } = await import(new URL("dist/index.js", manifest).href);
    return { assert, expect, vi };
  },
};

/** @returns {Promise<object>} What test files expect to find beside `test` and `describe`. */
async function libraryOf(/** @type {string | null} */ runner, /** @type {string} */ testFile) {
  return (await LOADERS[/** @type {string} */ (runner)]?.(testFile)) ?? {};
}

module.exports = { libraryOf };
