import { execFile } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import { promisify } from "node:util";
import { SetupError } from "../../core/errors.ts";
import { maskOf } from "../../core/secrets/index.ts";
import { clip } from "../../core/text.ts";
import { findProgram } from "../../sandbox/find-program.ts";

const ANSWER_WITHIN_MS = 60_000;
const MAX_DETAIL_LENGTH = 400;

/** Runs a cloud's own command line, and gives what it printed. */
export type CloudCli = (args: string[], nextStep: string, signal?: AbortSignal) => Promise<string>;

/** Null if it is not installed. It runs outside the sandbox, so nothing of the project's may stand in for it. */
export function findCli(name: string, env: NodeJS.ProcessEnv): CloudCli | null {
  const folders = (env.PATH ?? "").split(delimiter).filter((it) => isAbsolute(it) && !it.includes("/node_modules/"));
  const PATH = folders.join(delimiter);
  const program = findProgram(name, PATH, "/");
  if (!program) return null;
  return async (args, nextStep, signal) => {
    const options = { env: { ...env, PATH }, cwd: "/", timeout: ANSWER_WITHIN_MS, signal };
    const running = promisify(execFile)(program, args, options);
    // A question, such as for a one-time code, then fails at once.
    running.child.stdin?.end();
    try {
      return (await running).stdout.trim();
    } catch (error) {
      signal?.throwIfAborted();
      const said = maskOf(env)(String(Object(error).stderr ?? ""))
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim();
      throw new SetupError(
        `\`${name} ${args.join(" ")}\` failed (${clip(said || "no reason given", MAX_DETAIL_LENGTH)}).`,
        nextStep,
      );
    }
  };
}
