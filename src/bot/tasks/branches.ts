import type { JobContext } from "../context.ts";
import type { PatchTarget } from "./task.ts";

export const OWN_BRANCHES = "darn/";

/**
 * The one branch of a subject: that of its open pull request, or else a new one. A branch whose pull request was
 * closed is left as it is, since darn never forces a push. One that any of `runs` pushed is from an earlier try of
 * this job. `commit` is null for a branch that has no work to build on.
 */
export async function branchFor(
  { forge, clone }: JobContext,
  { name, base, lead, runs }: { name: string; base: string; lead: string | null; runs: readonly string[] },
): Promise<{ target: PatchTarget; commit: string | null }> {
  for (let count = 1; ; count++) {
    const branch = `${OWN_BRANCHES}${name}${count === 1 ? "" : `-${count}`}`;
    const commit = await clone.fetchBranch(branch);
    if (!commit || (await clone.commitOfRun(runs.join("|"), commit)))
      return { target: { kind: "pull-request", branch, base, lead }, commit: null };
    const open = await forge.pullRequestFrom(branch);
    if (open) return { target: { kind: "branch", branch, url: open.url }, commit };
  }
}
