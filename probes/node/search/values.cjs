// Notes what the program's variables held when it threw, which an error object does not say.
const { inspect } = require("node:util");
const { ask, session } = require("../inspector.cjs");

/** @import { Debugger, Runtime } from "node:inspector" */

const MAX_VARIABLES = 100;
const MAX_NAMES = 2000;
const KEY_DEPTH = 3;
const NOT_A_FUNCTION = /^([\w$.[\]]+)\.[\w$]+ is not a function/;
const HAND_OVER = "function (...values) { globalThis[Symbol.for('darn.thrown')](this, ...values); }";

/** @type {WeakMap<object, {names: string[], variables: object[]}>} */
const noted = new WeakMap();

/** Watches the throws that pass through `files`, until the function that it returns is called. */
function watchThrows(/** @type {string[]} */ files) {
  /** @type {Set<string>} */
  const scripts = new Set();
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (files.some((file) => decodeURI(params.url).endsWith(file))) scripts.add(params.scriptId);
  });
  session.on("Debugger.paused", ({ params: { callFrames, data } }) => {
    const frame = callFrames.find(({ location }) => scripts.has(location.scriptId));
    if (frame && /^(Type|Reference|Range)Error$/.test(/** @type {{ className: string }} */ (data)?.className))
      handOver(frame, /** @type {Runtime.RemoteObject} */ (data));
    ask("Debugger.resume");
  });
  ask("Debugger.enable");
  ask("Debugger.setPauseOnExceptions", { state: "all" });
  return () => {
    ask("Debugger.disable");
    session.removeAllListeners();
  };
}

/**
 * @param {Debugger.CallFrame} frame
 * @param {Runtime.RemoteObject} error
 */
function handOver({ callFrameId, scopeChain }, error) {
  const [, expression = "undefined"] =
    NOT_A_FUNCTION.exec(/** @type {string} */ (error.description).replace(/^\w+: /, "")) ?? [];
  /** @type {Debugger.EvaluateOnCallFrameReturnType | undefined} */
  const owner = ask("Debugger.evaluateOnCallFrame", { callFrameId, expression, throwOnSideEffect: true });
  const scopes = scopeChain.filter(({ type }) => type !== "global").map(({ object }) => object);
  /** @type {Partial<Runtime.RemoteObject>[]} */
  const values = [owner && !owner.exceptionDetails ? owner.result : {}, ...scopes];
  ask("Runtime.callFunctionOn", {
    objectId: error.objectId,
    functionDeclaration: HAND_OVER,
    arguments: values.map(({ objectId, value }) => ({ objectId, value })),
  });
}

/** @type {Record<symbol, unknown>} */ (globalThis)[Symbol.for("darn.thrown")] = (
  /** @type {Error} */ error,
  /** @type {unknown} */ owner,
  /** @type {object[]} */ ...scopes
) => {
  if (noted.has(error)) return;
  const scope = Object.assign({}, ...scopes.reverse());
  const variables = Object.entries(scope)
    .filter(([, value]) => typeof value !== "function")
    .map(([name, value]) => ({ name, type: typeof value, value: show(value) }));
  const isAboutMember = /is not a (function|constructor)/.test(error.message);
  const names = isAboutMember ? membersOf(owner) : keysWithin(scope, KEY_DEPTH + 1);
  noted.set(error, { names: names.slice(0, MAX_NAMES), variables: variables.slice(-MAX_VARIABLES) });
};

/** @param {unknown} value */
function show(value) {
  return inspect(value, { depth: 0, maxArrayLength: 5, maxStringLength: 100, customInspect: false }).slice(0, 200);
}

/**
 * @param {unknown} value
 * @returns {string[]}
 */
function membersOf(value) {
  if (value === undefined || value === null) return [];
  const own = Object.getOwnPropertyNames(value).filter((name) => !/^\d/.test(name));
  return [...own, ...membersOf(Object.getPrototypeOf(value))];
}

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {string[]}
 */
function keysWithin(value, depth) {
  if (depth === 0 || typeof value !== "object" || value === null) return [];
  const keys = Object.keys(value).slice(0, Array.isArray(value) ? 5 : 50);
  const inner = keys.flatMap((key) => keysWithin(Object.getOwnPropertyDescriptor(value, key)?.value, depth - 1));
  return [...new Set([...keys.filter((key) => !/^\d/.test(key)), ...inner])];
}

/** @param {object} error */
function valuesAt(error) {
  return noted.get(error) ?? { names: [], variables: [] };
}

module.exports = { valuesAt, watchThrows };
