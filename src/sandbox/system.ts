import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const SYSTEM_FOLDERS = ["/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix", "/snap"];

export const MACOS_FOLDERS = [
  ...["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library", "/Applications"],
  ...["/usr", "/bin", "/sbin", "/opt", "/nix", "/dev", "/private/etc", "/private/var/db", "/private/var/select"],
];

/** These may hold a token or a proxy's password, though everyone can read them. */
const CREDENTIAL_FILES = ["/etc/environment", "/etc/npmrc", "/etc/pip.conf", "/etc/gitconfig"];
const SEARCH_DEPTH = 2;

export function isSystem(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => path === folder || path.startsWith(`${folder}/`));
}

/** What must be hidden in /etc. Root keeps its own files in a sandbox, so for root that is all which others cannot read. */
export function systemSecrets(): string[] {
  const credentials = CREDENTIAL_FILES.filter((file) => lstatSync(file, { throwIfNoEntry: false })?.size);
  return [...credentials, ...(process.getuid?.() === 0 ? privateEntries("/etc", SEARCH_DEPTH) : [])];
}

function privateEntries(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isSymbolicLink()) return [];
    const path = join(folder, entry.name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.size) return [];
    if ((stats.mode & 0o004) === 0) return [path];
    return entry.isDirectory() && depth > 1 ? privateEntries(path, depth - 1) : [];
  });
}
