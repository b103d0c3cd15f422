import { basename } from "node:path";
import { hasSecretName } from "../../core/secrets/index.ts";
import { listOf, unique } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isAutoloaded } from "../facts.ts";
import { errorWords } from "./obstacle.ts";
import type { Suspicion } from "./suspicion.ts";

const SET_UP_FILE = /settings|config|set_?up/i;
/** `os.environ.get("A")`, `process.env.A`, `getenv("A")`, `env::var("A")`, `ENV.fetch("A")`. */
const READING = /\b(?:get)?env(?:iron)?(?:\.get|\.fetch|::var)?[([.]\s*["']?(\w+)/gi;
const MAX_FILES = 200;

/** Variables that the user has and commands do not. A failure names one in its error, or in the code that it quotes. */
export function withheldVariables({ withheldVariables: withheld }: Pick<Workspace, "withheldVariables">): Suspicion {
  return {
    namedIn(text) {
      const inErrors = errorWords(text).flatMap((word) => word.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []);
      return unique([...inErrors, ...variablesReadBy(text)]).filter((name) => withheld.has(name));
    },
    unnamed: [],
    placeholdersFor: (names) => () => ({ env: Object.fromEntries(names.map((name) => [name, "1"])) }),
    obstacle: (names) => ({
      cause: `fails because the sandbox does not pass the variable ${listOf(names)}.`,
      nextStep: `If the project's code may see it, pass \`${names.map((name) => `--allow-env ${name}`).join(" ")}\`.`,
    }),
  };
}

/** The user's variables that the project's set-up files read, and do not get. Keys are never suggested. */
export function withheldFromSetUp(workspace: Pick<Workspace, "snapshot" | "withheldVariables">): string[] {
  const { snapshot, withheldVariables: withheld } = workspace;
  const files = [...snapshot.files]
    .filter((path) => SET_UP_FILE.test(basename(path)) || isAutoloaded(path))
    .slice(0, MAX_FILES);
  const read = files.flatMap((path) => variablesReadBy(snapshot.text(path) ?? ""));
  return unique(read).filter((name) => withheld.has(name) && !hasSecretName(name));
}

function variablesReadBy(code: string): string[] {
  return [...code.matchAll(READING)].map(([, name = ""]) => name);
}
