import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasEnded, thisProcess } from "../../core/process-name.ts";

const FREE = "free";

/**
 * Lends a folder under `pool` that no other job is using, with whatever the last one left there. Its owner is the
 * name of one file, and a rename succeeds for only one of those who try.
 */
export async function withSlot<Value>(pool: string, use: (folder: string) => Promise<Value>): Promise<Value> {
  mkdirSync(pool, { recursive: true });
  let number = 1;
  while (!claim(join(pool, `${number}.owner`))) number++;
  try {
    return await use(join(pool, String(number)));
  } finally {
    renameSync(join(pool, `${number}.owner`, thisProcess()), join(pool, `${number}.owner`, FREE));
  }
}

function claim(owners: string): boolean {
  if (mkdirSync(owners, { recursive: true }) !== undefined) writeFileSync(join(owners, FREE), "");
  const [owner] = readdirSync(owners);
  if (owner === undefined || (owner !== FREE && !hasEnded(owner))) return false;
  try {
    renameSync(join(owners, owner), join(owners, thisProcess()));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}
