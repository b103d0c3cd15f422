import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import type { Launch } from "../sandbox.ts";

/** Debian reserves it, and gives it to no user. */
const STAND_IN_ID = 65_533;

/**
 * For servers that refuse root, root goes under another number. It is still the owner of its files, and has the same
 * name and home. A command has none of root's powers either way.
 */
export function userArguments(launch: Launch): string[] {
  return isRenumbered(launch) ? ["--uid", String(STAND_IN_ID)] : [];
}

/** The folders and names that the servers beside a command are known by. */
export function serverMounts(launch: Launch): string[] {
  const { folders = [], hosts = [] } = launch.servers ?? {};
  const account = (): string => `root:x:${STAND_IN_ID}:0::${userInfo().homedir}:/bin/sh`;
  return [
    ...folders.flatMap((folder) => ["--tmpfs", folder]),
    ...(hosts.length > 0 ? withLine("/etc/hosts", `127.0.0.1 ${hosts.join(" ")}`, `${launch.logFile}.hosts`) : []),
    ...(isRenumbered(launch) ? withLine("/etc/passwd", account(), `${launch.logFile}.passwd`) : []),
  ];
}

function isRenumbered({ servers }: Launch): boolean {
  return servers?.refuseRoot === true && process.getuid?.() === 0;
}

function withLine(file: string, line: string, standIn: string): string[] {
  writeFileSync(standIn, `${readFileSync(file, "utf8").trimEnd()}\n${line}\n`);
  return ["--ro-bind", standIn, realpathSync(file)];
}
