import { setTimeout as sleep } from "node:timers/promises";
import { shellCommand } from "../../src/core/command.ts";
import type { Copy } from "../../src/workspace/copy.ts";
import { MANY_ENTRIES } from "../../src/workspace/kept-trees.ts";
import { type Files, repository } from "../support/project.ts";

/** A repository that is large enough for overlays and kept trees. */
export async function largeRepository(files: Files) {
  const filler = Array.from({ length: MANY_ENTRIES }, (_, number) => [`filler/${number}`, ""]);
  const root = repository({ ...Object.fromEntries(filler), ...files });
  await settle();
  return root;
}

/** A file that has only just changed is never kept. */
export function settle() {
  return sleep(70);
}

export async function says(copy: Copy, line: string) {
  return (await copy.run(shellCommand(line), { timeoutSeconds: 200 })).output;
}
