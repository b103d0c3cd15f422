// Reads what a Go test binary prints under -test.v=test2json, where a control character marks the lines that are the
// framework's own, and prints it again in the form that the user asked for.
const { append } = require("./child.cjs");

const MARK = "\x16";
/** From Go 1.27 on, ^O and ^N stand around a test's errors, and ^[ comes before any of these four that a test logs. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the marks
const LOG_MARKS = /\x1b([\x0e\x0f\x16\x1b])|[\x0e\x0f]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the marks
const ESCAPED = /\x1b[\x16\x1b]/g;
const FRAME = /^(?:=== (RUN|PAUSE|CONT|NAME) *(\S*)|--- (PASS|FAIL|SKIP): (\S+) .*)$/;
const LOG_START = /^ {4}\S+\.go:\d+: /;
/** @type {Record<string, string>} */
const EVENTS = { RUN: "started", CONT: "started", PAUSE: "paused", PASS: "passed", FAIL: "failed", SKIP: "skipped" };

/**
 * `report` is what goes under the test's own result line: its subtests' results and, without -v, its log.
 * @typedef {{ status: string, output: string, report: string }} Test
 */

class GoOutput {
  /** @type {Map<string, Test>} */
  tests = new Map();
  current = "";
  lastAnnounced = "";
  isInLog = false;
  /** The tests that have failed since one last started, and what has come since: a panic follows its test's result. */
  aftermath = { names: /** @type {string[]} */ ([]), text: "" };

  /**
   * @param {"plain" | "verbose" | "json"} form
   * @param {(text: string) => void} print
   * @param {(event: string, name: string, message: string) => void} report
   */
  constructor(form, print, report) {
    this.form = form;
    this.print = form === "json" ? () => {} : print;
    this.passOn = form === "json" ? print : () => {};
    this.report = report;
  }

  /** @param {string} line */
  read(line) {
    this.passOn(line);
    const at = line.replace(ESCAPED, "  ").lastIndexOf(MARK);
    if (at !== 0) this.readOutput((at === -1 ? line : line.slice(0, at)).replace(LOG_MARKS, "$1"));
    if (at === -1) return;
    const text = line.slice(at + 1);
    const [, step, stepName = "", result, resultName = ""] = FRAME.exec(text.trim()) ?? [];
    if (step) this.readStep(step, stepName, text);
    else if (result) this.readResult(result, resultName, text.trimStart());
    else this.print(text);
  }

  /** Call when the binary has ended. Returns the panic that belongs to no test, if there was one. */
  end() {
    for (const [name, { status, output }] of this.tests) {
      if (status === "failed" && name.startsWith("Example")) this.report(status, name, output);
    }
    const { names, text } = this.aftermath;
    const start = text.search(/^(panic|fatal error): /m);
    const panic = start === -1 ? "" : text.slice(start);
    const unfinished = [...this.tests].filter(([, { status }]) => status === "started");
    for (const [name, { output }] of unfinished) {
      this.report("failed", name, `The test's process ended before it did.\n${panic || output}`);
    }
    if (panic) for (const name of names) this.report("failed", name, `${this.tests.get(name)?.output}${panic}`);
    return unfinished.length + names.length > 0 ? "" : panic;
  }

  /** @param {string} text */
  readOutput(text) {
    const test = this.tests.get(this.current);
    this.aftermath.text = append(this.aftermath.text, text);
    this.isInLog = LOG_START.test(text) || (this.isInLog && text.startsWith("        "));
    if (test) test.output = append(test.output, text);
    if (test && this.isInLog && this.form === "plain") {
      test.report = append(test.report, text);
      return;
    }
    if (test && this.isInLog) this.announce(`=== NAME  ${this.current}\n`, this.lastAnnounced !== this.current);
    this.print(text);
  }

  /**
   * @param {string} step
   * @param {string} name
   * @param {string} line
   */
  readStep(step, name, line) {
    this.current = name;
    if (step === "NAME") return;
    this.announce(line, true);
    this.aftermath = { names: [], text: "" };
    if (step === "RUN" && this.tests.get(name)?.status !== "failed") {
      this.tests.set(name, { status: "", output: "", report: "" });
    }
    this.settle(name, /** @type {string} */ (EVENTS[step]));
  }

  /**
   * @param {string} result
   * @param {string} name
   * @param {string} line
   */
  readResult(result, name, line) {
    // What an example got and wanted follows its result.
    this.current = name.startsWith("Example") ? name : "";
    const test = this.tests.get(name);
    if (!test) return this.print(line);
    this.settle(name, /** @type {string} */ (EVENTS[result]));
    if (result === "FAIL") this.aftermath.names.push(name);
    else if (this.form === "plain") return;

    const block = line + test.report;
    test.report = "";
    const parent = this.parentOf(name);
    if (!parent) return this.print(block);
    parent.report = append(parent.report, block.replace(/^(?=.)/gm, "    "));
    if (result === "FAIL") parent.output = append(parent.output, line + test.output);
  }

  /**
   * A failure stands, whatever is printed after it: under -count, and against a test that prints marks of its own.
   * @param {string} name
   * @param {string} status
   */
  settle(name, status) {
    const test = this.tests.get(name);
    if (!test || test.status === "failed") return;
    test.status = status;
    this.report(status, name, status === "failed" ? test.output : "");
  }

  /** @param {string} name A subtest's own title may hold slashes. */
  parentOf(name) {
    for (let end = name.lastIndexOf("/"); end > 0; end = name.lastIndexOf("/", end - 1)) {
      const parent = this.tests.get(name.slice(0, end));
      if (parent) return parent;
    }
    return null;
  }

  /**
   * @param {string} line
   * @param {boolean} isNews
   */
  announce(line, isNews) {
    if (isNews && this.form === "verbose") this.print(line);
    this.lastAnnounced = this.current;
  }
}

module.exports = { GoOutput };
