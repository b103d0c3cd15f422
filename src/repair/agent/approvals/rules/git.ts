import { operandsBeside, type ProgramCall } from "../concern.ts";

const TAKES_VALUE = /^(-C|-c|-b|-o|--git-dir|--work-tree|--depth|--branch|--origin)$/;

export function gitCall({ program, args }: ProgramCall): { verb: string; operands: string[] } | null {
  const [verb, ...operands] = operandsBeside(TAKES_VALUE, args);
  return program === "git" && verb ? { verb, operands } : null;
}

/** A folder, or a name that the same command gives to one. */
export function isLocalRemote(remote: string | undefined, all: readonly ProgramCall[]): boolean {
  const isFolder = (word = ""): boolean => /^(\.|\/|file:)/.test(word) || /^[^:]+\.git$/.test(word);
  if (remote?.includes(":") || isFolder(remote)) return isFolder(remote);
  return all
    .map(gitCall)
    .some((git) => (git?.verb === "remote" || git?.verb === "clone") && git.operands.some((word) => isFolder(word)));
}
