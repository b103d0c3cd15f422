import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tryOr } from "../core/errors.ts";
import { namesIn } from "../core/folder-names.ts";
import { inMebibytes, LIMITS, totalMemoryBytes } from "./limits.ts";

type Process = { pid: number; bytes: number };

/** The processes that a /proc folder lists and `wanted` accepts. None if the folder has gone. */
export function processesIn(proc: string, wanted: (pid: string) => boolean = () => true): Process[] {
  const kibibytes = (pid: string): number =>
    Number(/^RssAnon:\s*(\d+)/m.exec(readIfThere(`${proc}/${pid}/status`))?.[1] ?? 0);
  const pids = namesIn(proc).filter((name) => /^\d+$/.test(name) && wanted(name));
  return pids.map((pid) => ({ pid: Number(pid), bytes: kibibytes(pid) * 1024 }));
}

/** The processes of this machine whose environment holds `mark`. */
export function processesMarked(mark: string): Process[] {
  if (process.platform === "linux") {
    return processesIn("/proc", (pid) => readIfThere(`/proc/${pid}/environ`).includes(mark));
  }
  const listing = execFileSync("/bin/ps", ["-xEww", "-o", "pid=,rss=,command="], { maxBuffer: 2 ** 28 });
  const lines = listing.toString().split("\n");
  return lines.flatMap((line) => {
    const [pid, kibibytes] = line.trim().split(/ +/, 2);
    return line.includes(mark) ? [{ pid: Number(pid), bytes: Number(kibibytes) * 1024 }] : [];
  });
}

/** The limit that these processes together are over, or null. */
export function limitExceededBy(processes: readonly Pick<Process, "bytes">[]): string | null {
  if (processes.length > LIMITS.processes) return `${LIMITS.processes} processes`;
  const bytes = processes.reduce((sum, each) => sum + each.bytes, 0);
  return bytes > totalMemoryBytes() ? memoryLimit() : null;
}

export function memoryLimit(): string {
  return `${inMebibytes(totalMemoryBytes())} of memory`;
}

export function killIfRunning(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It ended by itself in the meantime.
  }
}

/** Empty for a process that has just ended or is another user's. */
function readIfThere(file: string): string {
  return tryOr("", () => readFileSync(file, "latin1"));
}
