import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { tryOr } from "../core/errors.ts";
import type { Project } from "./project.ts";

/** The variables in a `.env` file. None if it cannot be read. They are never put into darn's own environment. */
export function readEnvFile(path: string): Record<string, string> {
  return tryOr({}, () => (statSync(path).isFile() ? parse(readFileSync(path)) : {}));
}

/** Those of the project's root and, over them, of the folder where the user stands. */
export function readProjectEnv({ root, cwd }: Project): Record<string, string> {
  return { ...readEnvFile(join(root, ".env")), ...readEnvFile(join(cwd, ".env")) };
}
