import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { DARN } from "./darn.ts";
import { PATIENCE } from "./dashboard.ts";
import { cleanEnvironment } from "./environment.ts";
import { tempFolder } from "./project.ts";

/** darn on a real terminal, which shows `exit N` once it has ended. It starts with `typedAhead` waiting. */
export function onTerminal(root: string, home: string, args: readonly string[], typedAhead: readonly string[] = []) {
  const [socket, env] = [join(tempFolder(), "tmux"), { ...cleanEnvironment(), DARN_HOME: home }];
  const tmux = (...words: string[]) => execFileSync("tmux", ["-S", socket, ...words], { env, encoding: "utf8" });
  const command = [
    "sh",
    "-c",
    'tmux wait-for typed; "$@"; echo "exit $?"; sleep 600',
    "sh",
    process.execPath,
    DARN,
    ...args,
  ];
  tmux("new-session", "-d", "-x", "120", "-y", "100", "-c", root, ...command);
  onTestFinished(() => void tmux("kill-server"));
  if (typedAhead.length > 0) tmux("send-keys", ...typedAhead);
  tmux("wait-for", "-S", "typed");
  const screen = () => tmux("capture-pane", "-p");
  return {
    type: (...keys: string[]) => void tmux("send-keys", ...keys),
    shown: (pattern: RegExp) => vi.waitUntil(() => pattern.test(screen()) && screen(), PATIENCE),
  };
}
