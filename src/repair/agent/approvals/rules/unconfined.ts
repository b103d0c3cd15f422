import { pathOf } from "../../../../commands/programs.ts";
import { UNKNOWN } from "../../../../commands/wrappers.ts";
import { isWithin } from "../../../../core/paths.ts";
import { type ApprovalRule, hasFlag, operandsOf } from "../concern.ts";
import { isElsewhere, showPath } from "../paths.ts";
import { changedBy, harm, writtenBy } from "./destructive.ts";

/** Each is matched against a program and its operands. */
const ACTS_ON_THE_MACHINE: [RegExp, string][] = [
  [/^(sudo|doas|su)( |$)/, "act as another user"],
  [/^(pkill|killall) /, "end processes by name"],
  [/^(shutdown|reboot|halt|poweroff)( |$)/, "stop this machine"],
  [
    /^(systemctl|launchctl) (?!status|show|list|is-|cat|print)|^(crontab|mount|umount) /,
    "change this machine's set-up",
  ],
  [/^(docker|podman) (?!ps|images|inspect|logs|version|info)/, "control this machine's containers"],
  [/^(pip|uv pip|apt|apt-get|brew|conda|dnf|yum) (uninstall|remove|purge)\b/, "remove installed packages"],
];

/** What a sandbox would have kept from the user's own files and processes. */
export const unconfined: ApprovalRule = (call, context) => {
  if (context.isSandboxed) return null;
  const { program, args, cwd } = call;
  const operands = operandsOf(args);
  const act = ACTS_ON_THE_MACHINE.find(([pattern]) => pattern.test([program, ...operands].join(" ")))?.[1];
  if (act) return harm(act);
  // `kill $!` and `kill %1` end what the command itself started.
  const isOwn = (target: string): boolean => target === UNKNOWN || target.startsWith("%");
  if (program === "kill" && args[0] !== "-0" && args[0] !== "-l" && !isOwn(args.at(-1) ?? UNKNOWN)) {
    return harm("end a process that it did not start");
  }
  if (program === "git" && operands[0] === "config" && operands.length > 2 && hasFlag(args, /^--(global|system)$/)) {
    return harm("change your git settings");
  }

  const pathsOf = (words: string[]): string[] => words.map((word) => pathOf(word, cwd));
  const written = pathsOf(writtenBy(call)).filter((path) => !isWithin("/tmp", path) && !isWithin("/dev", path));
  const outside = [...pathsOf(changedBy(call)), ...written].find((path) => isElsewhere(path, context));
  return outside ? harm(`change ${showPath(outside, context)}, outside the private copy`) : null;
};
