import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { Uri, workspace } from "vscode";
import type { Result } from "../../src/core/result.ts";

export class ProgramMissing extends Error {}

export async function startDarn(
  args: readonly string[],
  cwd: string,
  keys: Record<string, string> = {},
): Promise<ChildProcessWithoutNullStreams> {
  if (!existsSync(cwd)) throw new Error(`The folder ${cwd} does not exist.`);
  const path = workspace.getConfiguration("darn").get<string>("path") || "darn";
  const child = spawn(path, args, { cwd, env: { ...process.env, ...virtualEnvironment(cwd), ...keys } });
  await once(child, "spawn").catch(({ code }: NodeJS.ErrnoException) => {
    throw new ProgramMissing(
      `darn could not be started as "${path}" (${code}). Set darn.path to bin/darn.js in its clone.`,
    );
  });
  return child;
}

/** Runs `darn apply` or `darn undo`, and throws what it refuses. */
export async function changeDelivery(args: readonly ["apply" | "undo", ...string[]], cwd: string): Promise<void> {
  const child = await startDarn([...args, "--json"], cwd);
  const [printed, complaint] = await Promise.all([text(child.stdout), text(child.stderr)]);
  const { error, delivery }: Partial<Result> & { error?: string } = printed
    ? JSON.parse(printed)
    : { error: complaint };
  if (error !== undefined) throw new Error(error);
  if (delivery?.kind === "refused") throw new Error(delivery.reason);
}

export function modelFlags(): string[] {
  const settings = workspace.getConfiguration("darn");
  const flags = { "--model": settings.get<string>("model"), "--base-url": settings.get<string>("baseUrl") };
  return Object.entries(flags).flatMap(([flag, value]) => (value ? `${flag}=${value}` : []));
}

/** A terminal has the project's Python environment activated, and no extension can read a terminal's variables. */
function virtualEnvironment(cwd: string): Record<string, string> {
  const found = [cwd, workspace.getWorkspaceFolder(Uri.file(cwd))?.uri.fsPath ?? cwd]
    .flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")])
    .find((folder) => existsSync(join(folder, "pyvenv.cfg")));
  return found ? { VIRTUAL_ENV: found, PATH: join(found, "bin") + delimiter + process.env.PATH } : {};
}
