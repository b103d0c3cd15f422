import { hostname } from "node:os";

/** Names a process among all that may share a state folder or a journal. */
export function thisProcess(): string {
  return `${process.pid}.${hostname()}`;
}

export function isOfThisMachine(name: string): boolean {
  return name === `${Number.parseInt(name, 10)}.${hostname()}`;
}

/** False for a process of another machine, which cannot be known. */
export function hasEnded(name: string): boolean {
  if (!isOfThisMachine(name)) return false;
  try {
    return !process.kill(Number.parseInt(name, 10), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
