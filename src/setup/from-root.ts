import { type Command, quoteWord, shellCommand } from "../core/command.ts";
import type { Copy } from "../workspace/copy.ts";

/** A plan's lines start at the project's root, wherever the user stands. */
export function fromRoot({ rootInside }: Copy, lines: string): Command {
  return shellCommand(`cd ${quoteWord(rootInside)} || exit\n${lines}`);
}
