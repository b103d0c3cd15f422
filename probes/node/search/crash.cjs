// Describes an error.
const { valuesAt } = require("./values.cjs");

const MAX_FRAMES = 30;
const PLACE = /(?:^|[ (])(\/[^():\n]+):(\d+)(?::\d+\)?)?$/gm;

/**
 * @param {unknown} thrown
 * @returns {object | null} Null for a failed assertion and for whatever is thrown that is not an error.
 */
function describe(thrown) {
  const error = /** @type {Error | undefined} */ (thrown);
  if (typeof error?.stack !== "string" || /Assertion/.test(error.name) || "matcherResult" in error) return null;
  const { names, variables } = valuesAt(error);
  const frames = [...error.stack.matchAll(PLACE)].map(([, file, line]) => ({ file, line: Number(line) }));
  return {
    error: `${error.name}: ${error.message}`.slice(0, 1000),
    frames: frames.slice(0, MAX_FRAMES),
    expression: "",
    names: error instanceof ReferenceError ? Object.getOwnPropertyNames(globalThis) : names,
    variables,
  };
}

module.exports = { describe };
