import { execFileSync } from "node:child_process";
import type { FileState, Patch } from "../../src/core/patch.ts";
import { isTestFile } from "../../src/languages/test-files.ts";
import { isCode } from "../../src/languages/tokens.ts";

export type Fix = { commit: string; subject: string; paths: string[] };

const MAX_FILES = 8;

function git(repository: string, ...args: string[]): Buffer {
  return execFileSync("git", ["-C", repository, ...args], { maxBuffer: 2 ** 28, stdio: "pipe" });
}

/** The newest commits that call themselves a fix and change both code and tests. */
export function fixesIn(repository: string, skip: number, count: number): Fix[] {
  const options = ["--no-merges", "--no-renames", "--name-only", "--format=%x00%H %s", "-i", "--grep=fix", "-n1500"];
  return git(repository, "log", ...options)
    .toString()
    .split("\0")
    .map((entry) => entry.split("\n").filter(Boolean))
    .map(([head = "", ...paths]) => ({ commit: head.slice(0, 40), subject: head.slice(41), paths }))
    .filter(({ subject, paths }) => {
      const code = paths.filter((path) => isCode(path, "") || /^(bin|libexec)\//.test(path));
      const isFix = /\bfix/i.test(subject) && !/typo|lint|\bdocs?\b/i.test(subject);
      return isFix && paths.length <= MAX_FILES && code.some(isTestFile) && !code.every(isTestFile);
    })
    .slice(skip, skip + count);
}

export function patchOf(repository: string, { commit, paths }: Fix): Patch {
  const stateAt = (revision: string, path: string): FileState | null => {
    try {
      return { kind: "file", bytes: git(repository, "cat-file", "blob", `${revision}:${path}`) };
    } catch {
      return null;
    }
  };
  return paths.map((path) => ({ path, before: stateAt(`${commit}^`, path), after: stateAt(commit, path) }));
}

export function filesAt(repository: string, commit: string): string[] {
  return git(repository, "ls-tree", "-r", "--name-only", commit).toString().split("\n");
}
