// The formats of libtest, the harness of Rust's tests.

/** @type {Record<string, string>} */
const STATUSES = { ok: "passed", failed: "failed", ignored: "skipped" };

/**
 * The results in a --logfile. A record is a status, perhaps a message of several lines, and the test's name.
 * @param {string} log
 * @param {ReadonlySet<string>} names
 */
function readLog(log, names) {
  /** @type {Map<string, string>} */
  const results = new Map();
  let status;
  for (const line of log.split("\n").slice(0, -1)) {
    status ??= STATUSES[/^(ok|failed|ignored)\b/.exec(line)?.[1] ?? ""];
    const name = line.slice(line.lastIndexOf(" ") + 1);
    if (!names.has(name)) continue;
    if (status && results.get(name) !== "failed") results.set(name, status);
    status = undefined;
  }
  return results;
}

/**
 * What each failed test printed, from the end of a run's output.
 * @param {string} output
 */
function readFailures(output) {
  const [, ...sections] = output.split(/^---- (.+) stdout ----$/m);
  /** @type {Map<string, string>} */
  const messages = new Map();
  for (let at = 0; at < sections.length; at += 2)
    messages.set(
      /** @type {string} */ (sections[at]),
      /** @type {[string]} */ (/** @type {string} */ (sections[at + 1]).split("\nfailures:\n"))[0],
    );
  return messages;
}

/**
 * The documentation tests in rustdoc's output, in the order of their source. They run in processes of their own, whose
 * output comes only in the sections on failures.
 * @param {string} output
 */
function readDoctests(output) {
  const messages = readFailures(output);
  const lists = output.match(/^running \d+ tests?\n(.+\n)*/gm) ?? [];
  const tests = lists
    .join("")
    .split("\n")
    .flatMap((line) => {
      const [, title = "", result = ""] = /^test (.{1,1000}) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
      const [named = "", file = "", item = "", number] = /^(\S+) - (?:(.+) )?\(line (\d+)\)/.exec(title) ?? [];
      const message = messages.get(named);
      const status = message === undefined ? STATUSES[result.toLowerCase()] : "failed";
      return named ? [{ named, file, item, line: Number(number), status, message }] : [];
    });
  return tests.sort((a, b) => a.line - b.line);
}

module.exports = { readDoctests, readFailures, readLog };
