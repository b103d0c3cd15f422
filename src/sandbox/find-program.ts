import { statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { tryOr } from "../core/errors.ts";
import type { Launch, Sandbox } from "./sandbox.ts";

type SandboxedProject = {
  sandbox: Sandbox;
  environment: Launch["env"];
  project: { root: string; cwd: string };
  onDisk(path: string): string;
};

/** Where a command of this workspace, started in `cwd`, would find `program`, or null. */
export function findInSandbox(
  program: string,
  { sandbox, environment, project, onDisk }: SandboxedProject,
  cwd = project.cwd,
): string | null {
  if (!sandbox.findProgram) return findProgram(program, environment.PATH, cwd, onDisk);
  return sandbox.findProgram(program, environment, { root: project.root, cwd }, onDisk);
}

/** Where a shell started in `cwd` with this PATH would find `program`, or null. */
export function findProgram(
  program: string,
  path: string | undefined,
  cwd: string,
  onDisk = (file: string): string => file,
): string | null {
  const folders = program.includes("/") ? ["."] : (path ?? "").split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find((file) => isExecutable(onDisk(file))) ?? null;
}

export function isExecutable(file: string): boolean {
  const stats = tryOr(null, () => statSync(file));
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}
