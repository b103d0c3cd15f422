import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isBinary } from "../core/file-text.ts";
import { Secrets } from "../core/secrets/index.ts";
import { languageOf } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { credentialFiles } from "./credential-files.ts";
import type { IsDenied } from "./denial.ts";
import { readEnvFile } from "./env-files.ts";
import { isInstalled, readableEntries } from "./inventory.ts";
import { holdsSecrets, isEnvFile, isExample, isProgramPart, isSecret, liesAmongSecrets } from "./secret-files.ts";

const MAX_IGNORED_ENTRIES = 50_000;
const MAX_NEAR_ENTRIES = 300;
const MAX_FILE_SIZE = 256 * 1024;
/** For each kind of file, so that a large project does not start slowly. Beyond it, a secret is found by look alone. */
const MAX_READ = { files: 400, bytes: 512 * 1024 };
const SETTINGS_FILE = /\.(?:ya?ml|ini|cfg|conf|cnf|properties|toml)$|(?:^|\/)(?:\.\w+rc|Dockerfile)$/;
const OTHER_DATA = /(?<!lock)\.(?:json|xml|config|tf|rb|php|gradle|kts?|cs)$/;
const LIKELY_SOURCE = /settings|config|const|secret|credential|env|database|key|cert|deploy/i;

/** What a run is given, beside the project's files. */
type Given = {
  environment: NodeJS.ProcessEnv;
  /** The names of the variables that commands get. */
  passed: readonly string[];
  /** Its command lines and its report. */
  texts: readonly string[];
};

/** Learns the secrets of a project, from its secret files and folders and from the look of its other `files`. */
export function secretsOf(
  root: string,
  files: readonly string[],
  secret: readonly string[],
  given: Given,
  isRead = (_path: string): boolean => true,
): Secrets {
  const { environment, passed, texts } = given;
  const secretFiles = secret.flatMap((path) => [path, ...filesUnder(root, path)]);
  const envFiles = secretFiles.filter(isEnvFile);
  const readable = files.filter((path) => isRead(path) && !isTestFile(path) && !isExample(path));
  const code = readable.filter((path) => languageOf(path) || OTHER_DATA.test(path));
  const settings = readable.filter((path) => SETTINGS_FILE.test(path));
  const taken = new Set([...code, ...settings, ...secretFiles]);
  const others = files.filter((path) => isRead(path) && !taken.has(path));
  return new Secrets({
    environment,
    variables: [
      ...envFiles.flatMap((path) => Object.entries(readEnvFile(join(root, path)))),
      ...passed.map((name) => [name, environment[name]] as const),
    ],
    secretFiles: [
      ...readSome(
        root,
        secretFiles.filter((path) => !isEnvFile(path)),
      ),
      ...readSome("/", credentialFiles(environment)),
    ],
    settings: readSome(root, [...envFiles, ...settings]),
    code: [...texts, ...readSome(root, code)],
    others: readSome(root, others),
    paths: [root, environment.HOME ?? "", environment.DARN_HOME ?? "", ...files],
  });
}

/** The same from the top of the project alone, for what is stored before the project has been read. */
export function secretsNear(root: string, cwd: string, given: Given, hasReport: boolean): Secrets {
  const files = [...filesUnder(root, "."), ...(cwd ? filesUnder(root, cwd) : [])];
  const secret = files.filter((path) => isSecret(path, false) || holdsSecrets(path, (file) => textOf(root, file)));
  // A report may quote any value in the project. For a command alone, reading all of that twice is not worth the wait.
  const isRead = (path: string): boolean => hasReport || LIKELY_SOURCE.test(path);
  return secretsOf(root, files, secret, given, isRead);
}

/** What is withheld inside an ignored folder, shallowest first. */
export function secretsWithin(root: string, ignoredFolder: string, isDenied: IsDenied | null): string[] {
  const found: string[] = [];
  const folders = [ignoredFolder];
  let seen = 0;
  for (const folder of folders) {
    if (seen > MAX_IGNORED_ENTRIES && !isDenied) break;
    if (isInstalled(join(root, folder))) continue;
    for (const entry of readableEntries(join(root, folder))) {
      seen++;
      const path = `${folder}/${entry.name}`;
      if (entry.isSymbolicLink()) continue;
      if (entry.name === ".git" || isPrivate(root, path, entry.isDirectory()) || isDenied?.(path, entry.isDirectory()))
        found.push(path);
      else if (entry.isDirectory()) folders.push(path);
    }
  }
  return found;
}

/** Null for what is gone, and empty for what is binary or large. A link is followed, as `.env` often is one. */
export function textOf(root: string, path: string): string | null {
  try {
    const stats = statSync(join(root, path));
    const bytes = stats.isFile() && stats.size <= MAX_FILE_SIZE ? readFileSync(join(root, path)) : null;
    return bytes && !isBinary(bytes) ? bytes.toString() : "";
  } catch {
    return null;
  }
}

/** The shallowest few. */
export function filesUnder(root: string, top: string): string[] {
  const [folders, files]: [string[], string[]] = [[top], []];
  for (const folder of folders) {
    if (folders.length + files.length > MAX_NEAR_ENTRIES) break;
    if (basename(folder) === ".git" || (folder !== top && isInstalled(join(root, folder)))) continue;
    for (const entry of readableEntries(join(root, folder)))
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
  }
  return files;
}

/** Whether what is not committed stays out of every copy. A `credentials/` that holds code is judged file by file. */
export function isPrivate(root: string, path: string, isFolder: boolean): boolean {
  if (!isFolder) return isSecret(path, false) || liesAmongSecrets(path);
  const holdsCode = (): boolean =>
    filesUnder(root, path).some((file) => isProgramPart(file, (each) => textOf(root, each)));
  return isSecret(path, false) && (basename(path).startsWith(".") || !holdsCode());
}

function readSome(root: string, paths: readonly string[]): string[] {
  const rank = (path: string): number => (LIKELY_SOURCE.test(path) ? 0 : 100) + path.split("/").length;
  const ranked = paths.map((path) => ({ path, rank: rank(path) })).sort((a, b) => a.rank - b.rank);
  const texts: string[] = [];
  let bytes = 0;
  for (const { path } of ranked.slice(0, MAX_READ.files)) {
    if (bytes > MAX_READ.bytes) break;
    const text = textOf(root, path) ?? "";
    texts.push(text);
    bytes += text.length;
  }
  return texts;
}
