import { readFileSync, statSync } from "node:fs";
import { parse } from "dotenv";

/** The variables in a `.env` file. None if it cannot be read. They are never put into darn's own environment. */
export function readEnvFile(path: string): Record<string, string> {
  try {
    return statSync(path).isFile() ? parse(readFileSync(path)) : {};
  } catch {
    return {};
  }
}
