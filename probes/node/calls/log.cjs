// For the behaviour check: logs the calls that enter the watched files, as recipes.
const { appendFileSync } = require("node:fs");
const { sourceOf } = require("./recipe.cjs");
const { callersOf, show } = require("./recorder.cjs");

/** @typedef {import("./recipe.cjs").Step<string>} Step */
/** @typedef {{ file: string, label: string, isChanged: boolean }} Watched */

const MAX_LOOKS = 1000;
const MAX_CALLS = 150;
const MAX_STEPS = 8;
const MAX_LENGTH = 2000;

class CallLog {
  /** How each object was made, and its state before the last of those steps. @type {WeakMap<object, { steps: Step[], state?: string }>} */
  #origins = new WeakMap();
  /** @type {Map<Watched | string, { looks: number, calls: number }>} */
  #counts = new Map();
  /** The watched files, as stack frames name them. @type {Set<unknown>} */
  #files = new Set();
  /** @type {Set<string>} */
  #written = new Set();
  /** The last call from outside. @type {{ name: string, steps: Step[] | null } | undefined} */
  #outer;
  #isBusy = false;

  constructor(/** @type {string} */ log) {
    this.log = log;
    this.#write({ program: process.execPath, paths: [] });
  }

  /** Each watched function calls this first. @type {(watched: Watched, self: unknown, args: unknown[], made?: Function) => void} */
  enter(watched, self, args, made) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      this.#note(watched, self, [...args], made);
    } catch {
      // Arguments that have no source text teach nothing.
    }
    if (watched.isChanged && this.#outer) this.#write({ reaches: this.#outer.name });
    this.#isBusy = false;
  }

  /** @type {(watched: Watched, self: unknown, args: unknown[], made?: Function) => void} */
  #note({ file, label, isChanged }, self, args, made) {
    const name = `${file}:${label}`;
    const count = this.#counts.get(name) ?? { looks: 0, calls: 0 };
    this.#counts.set(name, count);
    if (++count.looks > MAX_LOOKS || count.calls >= MAX_CALLS) return;
    const [own, ...callers] = callersOf(CallLog.prototype.enter);
    this.#files.add(own);
    const isInner = callers.some((caller) => this.#files.has(caller));
    // What is built inside a call is taken for that call's result. A replay shows whether it is.
    if (made && isInner && this.#outer?.steps?.length === 1)
      this.#origins.set(Object(self), { steps: this.#outer.steps });
    if (isInner && !isChanged) return;
    if (!isInner) this.#outer = { name, steps: null };

    const source = args.map((arg) => sourceOf(arg, (value) => this.#instance(value))).join(", ");
    const step = made ? { file, label: made.name, isNew: true, args: source } : { file, label, args: source };
    const steps = [...(made ? [] : this.#stepsTo(self, step)), step];
    if (source.length > MAX_LENGTH || steps.length > MAX_STEPS) return;
    if (!isInner) this.#outer = { name, steps };
    if (!isInner && (made || steps.length > 1))
      this.#origins.set(Object(self), made ? { steps } : { steps, state: show(self) });
    if (this.#write({ name, isInner, steps })) count.calls++;
  }

  /** The steps that made a method's object what it is. None for a function of a module. @type {(self: unknown, step: Step) => Step[]} */
  #stepsTo(self, { file, label }) {
    if (typeof self !== "object" || self === null) return [];
    const origin = this.#origins.get(self);
    if (origin) return origin.state === show(self) ? origin.steps.slice(0, -1) : origin.steps;
    const owner = self.constructor;
    const isBare = owner?.length === 0 && label.startsWith(`${owner.name}.`);
    return isBare ? [{ file, label: owner.name, isNew: true, args: "" }] : [];
  }

  #instance(/** @type {object} */ value) {
    const steps = this.#origins.get(value)?.steps;
    if (!steps) throw new Error("Nothing says how this object was made.");
    return `made(${JSON.stringify(steps.slice(0, 1))})`;
  }

  /** Whether the record is a new one. */
  #write(/** @type {object} */ record) {
    const line = `${JSON.stringify(record)}\n`;
    if (this.#written.has(line)) return false;
    this.#written.add(line);
    appendFileSync(this.log, line);
    return true;
  }
}

exports.open = (/** @type {string} */ log) => new CallLog(log);
