import { basename } from "node:path";
import type { Command } from "../core/command.ts";
import { ECOSYSTEMS, LANGUAGES } from "../languages/index.ts";

/** Stands in a word for a part that is known only when the command runs. */
export const UNKNOWN = "\uFFFD";

/** Words that run the rest of the command just once and as it is, each with those of its flags that take a value. */
const TRANSPARENT: Readonly<Record<string, string>> = Object.assign(
  { env: "-u -C --unset --chdir", exec: "-a", time: "-f -o", timeout: "-k -s --kill-after --signal" },
  { nice: "-n", ionice: "-c -n", stdbuf: "-i -o -e", nohup: "", setsid: "", "xvfb-run": "-n -s" },
  ...ECOSYSTEMS.map(({ wrappers }) => wrappers),
);
const WRAPPERS = new Map(
  Object.entries({
    ...TRANSPARENT,
    ...{ sudo: "-u -g -h -p -C -D -R -T -U --user --group", doas: "-u -C", xargs: "-a -d -E -I -L -n -P -s" },
    ...{ watch: "-n", command: "", builtin: "", busybox: "", corepack: "" },
  }),
);
const FIND_RUNS = /^-(exec|execdir|ok|okdir)$/;
/** With one of these, `find` picks files, and does not take all that it starts from. */
const FIND_PICKS = /^-(i?name|i?path|i?regex|newer|[acm](time|min)|size|empty)$/;

/** Without its folder and version: `pip` for `.venv/bin/pip3.11`, and `tsx` for `tsx@latest`. */
export function programOf(word: string): string {
  return basename(word).replace(/(?<=^[a-z]{3,})([\d.]+|@[\w.^~-]+)$/, "");
}

/** How many words it takes to reach a program whose name matches: two for `npx jest`, and zero for `echo jest`. */
export function wordsUpTo(program: RegExp, words: Command): number {
  const first = words.findIndex((word) => !/^\w+=/.test(word));
  const index = words.findIndex(
    (word, at) => at >= first && program.test(basename(word)) && words[at - 1] !== "--with",
  );
  return index === first || (index !== -1 && startsOthers(basename(words[first] ?? ""))) ? index + 1 : 0;
}

/** A wrapper, whatever flags follow it, or the interpreter of a language whose tools are started that way. */
function startsOthers(name: string): boolean {
  return (
    Object.keys(TRANSPARENT).some((wrapper) => wrapper.split(" ")[0] === name) ||
    LANGUAGES.some(({ script, ecosystem }) => ecosystem?.wrappers && script?.programs.test(name))
  );
}

export function isLinting(words: Command): boolean {
  const line = words.join(" ");
  return /^make lint( |$)/.test(line) || ECOSYSTEMS.some(({ lints }) => lints?.test(line));
}

/** The command that these words go on to run, or null if they wrap none. `piped` is what stands for their input. */
export function unwrap([first = "", ...args]: readonly string[], piped: readonly string[]): string[] | null {
  const program = programOf(first);
  const moduleFlag = LANGUAGES.find(({ script }) => script?.programs.test(program))?.ecosystem?.moduleFlag;
  if (moduleFlag && args.includes(moduleFlag)) return args.slice(args.indexOf(moduleFlag) + 1);
  const withVerb = WRAPPERS.get(`${program} ${args[0]}`);
  if (withVerb !== undefined) return afterFlags(args.slice(1), withVerb);
  if (program === "find") return runByFind(args);
  const takeValues = WRAPPERS.get(program);
  if (takeValues === undefined || (program === "command" && /^-[vV]$/.test(args[0] ?? ""))) return null;

  const inner = afterFlags(args, takeValues).slice(program === "timeout" ? 1 : 0);
  return program === "xargs" && inner.length > 0 ? [...inner.filter((word) => word !== "{}"), ...piped] : inner;
}

function afterFlags(args: readonly string[], takeValues: string): string[] {
  const valued = takeValues.split(" ");
  const start = args.findIndex(
    (arg, index) => !/^-|^\w+=/.test(arg) && (index === 0 || !valued.includes(args[index - 1] ?? "")),
  );
  return start === -1 ? [] : args.slice(start);
}

function runByFind(args: readonly string[]): string[] | null {
  const found = foundBy(args);
  if (args.includes("-delete")) return ["rm", "-r", ...found];
  const start = args.findIndex((arg) => FIND_RUNS.test(arg));
  if (start === -1) return null;
  const rest = args.slice(start + 1);
  const end = rest.findIndex((arg) => arg === ";" || arg === "+");
  return rest.slice(0, end === -1 ? undefined : end).flatMap((arg) => (arg === "{}" ? found : arg));
}

/** The paths that `find` gives with these arguments. */
export function foundBy(args: readonly string[]): string[] {
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end === 0 ? ["."] : args.slice(0, end === -1 ? undefined : end);
  return args.some((arg) => FIND_PICKS.test(arg)) ? starts.map((start) => `${start}/some${UNKNOWN}`) : starts;
}
