import { readdirSync, readFileSync } from "node:fs";

/** An agent may be a launcher and the program that it starts. */
export function familyOf(pid: number | undefined): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return [pid ?? 0, ...children.map(Number).flatMap(familyOf)];
  } catch {
    return [pid ?? 0];
  }
}

export function highWaterMiB(pid: number | undefined): number {
  try {
    return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    // It has just ended.
    return 0;
  }
}
