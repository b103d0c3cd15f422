// For the behaviour check: logs the calls that enter the watched files, as source text (`src/verify/behaviour/records.ts`).
const { appendFileSync } = require("node:fs");
const { callersOf, show } = require("./recorder.cjs");
const { sourceOf } = require("./source.cjs");

/** @typedef {{ file: string, label: string, isChanged: boolean, isReturned: boolean }} Watched */
/** @typedef {{ name: string, steps: string[] }} Logged */

const MAX_LOOKS = 1000;
const MAX_CALLS = 150;
const MAX_STEPS = 8;
const MAX_LENGTH = 2000;

class CallLog {
  /** How each object was made, and its state before the last of those steps. @type {WeakMap<object, { steps: string[], state?: string }>} */
  #origins = new WeakMap();
  /** @type {Map<string, { looks: number, calls: number }>} */
  #counts = new Map();
  /** The watched files, as stack frames name them. @type {Set<unknown>} */
  #files = new Set();
  /** @type {Set<string>} */
  #written = new Set();
  /** The last call from outside. @type {Logged | undefined} */
  #outer;
  /** The last such call that may have returned a function. @type {Logged | undefined} */
  #maker;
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
  #note({ file, label, isChanged, isReturned }, self, args, made) {
    const name = `${file}:${label}`;
    const count = this.#counts.get(name) ?? { looks: 0, calls: 0 };
    this.#counts.set(name, count);
    if (++count.looks > MAX_LOOKS || count.calls >= MAX_CALLS) return;
    const [own, ...callers] = callersOf(CallLog.prototype.enter);
    this.#files.add(own);
    const isInner = callers.some((caller) => this.#files.has(caller));
    // What is built inside a call is taken for that call's result. A replay shows whether it is.
    const [first, ...later] = this.#outer?.steps ?? [];
    if (made && isInner && first && later.length < 2)
      this.#origins.set(Object(self), { steps: [first + later.join("")] });
    if (isInner && !isChanged) return;
    const maker = isReturned && !isInner ? this.#maker : undefined;
    if (!isInner) this.#outer = { name: maker?.name ?? name, steps: [] };

    const list = `(${args.map((arg) => sourceOf(arg, (value) => this.#instance(value))).join(", ")})`;
    if (list.length > MAX_LENGTH) return;
    const steps = made ? [`new (${reference(file, made.name)})${list}`] : this.#stepsTo(self, file, label, list);
    if (steps.length > MAX_STEPS) return;
    if (this.#write({ name, isInner, steps })) count.calls++;
    if (maker) this.#write({ name: maker.name, isInner, steps: [maker.steps.join(""), list] });
    else if (!isInner) this.#remember({ name, steps }, self, made !== undefined);
  }

  /** @type {(call: Logged, self: unknown, isNew: boolean) => void} */
  #remember(call, self, isNew) {
    const { steps } = call;
    this.#outer = call;
    if (steps.length <= 2) this.#maker = call;
    if (isNew || steps.length > 1) this.#origins.set(Object(self), isNew ? { steps } : { steps, state: show(self) });
  }

  /** A method's call, after the steps that made its object what it is. @type {(self: unknown, file: string, label: string, list: string) => string[]} */
  #stepsTo(self, file, label, list) {
    const direct = [reference(file, label) + list];
    if (typeof self !== "object" || self === null) return direct;
    const method = `.${label.split(".").at(-1)}${list}`;
    const origin = this.#origins.get(self);
    if (origin) return [...(origin.state === show(self) ? origin.steps.slice(0, -1) : origin.steps), method];
    const owner = self.constructor;
    const isBare = owner?.length === 0 && label.startsWith(`${owner.name}.`);
    return isBare ? [`new (${reference(file, owner.name)})()`, method] : direct;
  }

  #instance(/** @type {object} */ value) {
    const [made] = this.#origins.get(value)?.steps ?? [];
    if (!made) throw new Error("Nothing says how this object was made.");
    return made;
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

/** @type {(file: string, label: string) => string} */
function reference(file, label) {
  return `\0${file}:${label}\0`;
}

exports.open = (/** @type {string} */ log) => new CallLog(log);
