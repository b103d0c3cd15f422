import { FORK_BOMB, pathOf } from "../../../../commands/programs.ts";
import { type ApprovalRule, type Concern, hasFlag, operandsOf, type ProgramCall } from "../concern.ts";
import { isVital, showPath } from "../paths.ts";

const FORMATS = /^(mkfs(\..+)?|mke2fs|mkswap|wipefs|blkdiscard|s?fdisk|parted)$/;
const DEVICE = /^\/dev\/(?!(null|zero|full|u?random|tty|std(in|out|err))$|(fd|shm|pts|tcp|udp)\/)/;
const RECURSIVE = /^(-[a-zA-Z]*[rR][a-zA-Z]{0,8}|--recursive)$/;

export const harm = (what: string): Concern => ({ kind: "destructive", what });

/** What no bug fix needs, in a sandbox or out of it. */
export const destructive: ApprovalRule = (call, context) => {
  const { program, args, cwd } = call;
  if (program === FORK_BOMB) return harm("start processes without end");
  const isListing = hasFlag(args, /^(-l|--list|print)$/);
  const disks = FORMATS.test(program) && !isListing ? operandsOf(args) : writtenBy(call);
  const device = disks.find((word) => DEVICE.test(pathOf(word, cwd)));
  if (device) return harm(`overwrite the device ${device}`);

  if (!/^(rm|chmod|chown|chgrp)$/.test(program) || !hasFlag(args, RECURSIVE)) return null;
  const vital = changedBy(call)
    .map((word) => pathOf(word, cwd))
    .find((path) => isVital(path, context) && (program === "rm" || path !== context.root));
  if (!vital) return null;
  return harm(`${program === "rm" ? "remove" : "change the permissions of"} ${showPath(vital, context)}`);
};

/** The files whose content a program would replace. */
export function writtenBy({ program, args }: ProgramCall): string[] {
  if (program === "dd") return args.flatMap((arg) => (arg.startsWith("of=") ? arg.slice("of=".length) : []));
  if (program === "cp" || program === "ln") return operandsOf(args).slice(-1);
  if (program === "sed") return hasFlag(args, /^(-[a-zA-Z]?i|--in-path)/) ? operandsOf(args).slice(-1) : [];
  return /^(tee|shred|truncate)$/.test(program) ? operandsOf(args) : [];
}

/** The files that a program would remove, move, or give other permissions. */
export function changedBy({ program, args }: ProgramCall): string[] {
  if (/^(chmod|chown|chgrp)$/.test(program)) return operandsOf(args).slice(1);
  return /^(rm|rmdir|unlink|mv)$/.test(program) ? operandsOf(args).filter(Boolean) : [];
}
