import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** The `docker` program, and the little of darn's environment that tells it where its engine is. */
export type Client = { program: string; env: NodeJS.ProcessEnv };

/** A running engine that holds the image. `programs` gives the place of each program on the image's PATH. */
export type Engine = Client & {
  image: string;
  imagePath: string;
  programs: ReadonlyMap<string, string>;
  isRootless: boolean;
};

const CLIENT_VARIABLES = /^(DOCKER_\w+|HOME|XDG_RUNTIME_DIR)$/;
const ANSWER_WITHIN_MS = 30_000;

export function clientOf(program: string, path: string | undefined): Client {
  const passed = Object.entries(process.env).filter(([name]) => CLIENT_VARIABLES.test(name));
  return { program, env: { ...Object.fromEntries(passed), PATH: path } };
}

export async function ask({ program, env }: Client, args: readonly string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { env, timeout: ANSWER_WITHIN_MS })).stdout;
}
