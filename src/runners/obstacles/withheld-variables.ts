import { basename } from "node:path";
import { hasSecretName } from "../../core/secrets/index.ts";
import { unique } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isAutoloaded } from "../facts.ts";

const SET_UP_FILE = /settings|config|set_?up/i;
/** `os.environ.get("A")`, `process.env.A`, `getenv("A")`, `env::var("A")`, `ENV.fetch("A")`. */
const READING = /\b(?:get)?env(?:iron)?(?:\.get|\.fetch|::var)?[([.]\s*["']?(\w+)/gi;
const MAX_FILES = 200;

/** The user's variables that the project's set-up files read, and do not get. Keys are never suggested. */
export function withheldFromSetUp(workspace: Pick<Workspace, "snapshot" | "withheldVariables">): string[] {
  const { snapshot, withheldVariables } = workspace;
  const files = [...snapshot.files]
    .filter((path) => SET_UP_FILE.test(basename(path)) || isAutoloaded(path))
    .slice(0, MAX_FILES);
  const read = files.flatMap((path) => [...(snapshot.text(path) ?? "").matchAll(READING)].map(([, name = ""]) => name));
  return unique(read).filter((name) => withheldVariables.has(name) && !hasSecretName(name));
}
