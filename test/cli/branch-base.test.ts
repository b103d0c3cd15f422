import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { type Files, git, read, repository, writeFiles } from "../support/project.ts";
import { patch, SWITCH, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap", "python");

const FIXER = [[SWITCH.fix, submit()]];
const COMPARING = { "state.txt": "off\n", "wanted.txt": "lit\n", "check.sh": "cmp state.txt wanted.txt\n" };
const REFUSED = { kind: "refused", reason: expect.stringMatching(/without uncommitted work, the patch is not-fixed/) };

function withWork(committed: Files, uncommitted: Files) {
  const root = repository(committed);
  writeFiles(root, uncommitted);
  return { root, darn: darnIn(root), branches: () => git(root, "branch", "--list", "darn/*") };
}

it("makes no branch of a patch that needs uncommitted work, until that is committed", { tags: "slow" }, async () => {
  const { root, darn, branches } = withWork(COMPARING, { "wanted.txt": "on\n" });
  const { status, result } = await darn.fixWith(FIXER, ["--branch", ...SWITCH.args]);
  expect([status, result.delivery, branches()]).toEqual([2, REFUSED, ""]);

  git(root, "commit", "--all", "--message=Want it on");
  const later = (await darn.json(["apply", result.id, "--branch"])).result;

  expect([later.verdict, later.delivery?.kind]).toEqual(["verified", "branch"]);
  expect(later.receipt).toMatchObject({ baseCommit: git(root, "rev-parse", "HEAD").trim(), uncommitted: "left-out" });
});

it("judges a later branch anew though the work has been put away, and an accepted one has its own verdict", {
  tags: "slow",
}, async () => {
  const { root, darn, branches } = withWork(COMPARING, { "wanted.txt": "on\n" });
  const { id } = (await darn.fixWith(FIXER, SWITCH.args)).result;
  git(root, "stash");
  expect(await darn.run(["apply", id, "--branch"])).toMatchObject({ status: 2, stderr: REFUSED.reason });
  expect(branches()).toBe("");

  const { status, result } = await darn.json(["apply", id, "--branch", "--accept", "not-fixed"]);

  expect([status, result.verdict, result.accepted]).toEqual([0, "not-fixed", true]);
  expect(readFileSync(result.receiptFile, "utf8")).toMatch(/Receipt: not-fixed.*without uncommitted changes/s);
  expect(git(root, "log", "-1", "--format=%(trailers)", `darn/${id}`)).toContain("Darn-Verdict: not-fixed\n");
  expect((await darn.json(["undo", id])).result.verdict).toBe("verified");
});

it("sees an edit that git was told to overlook", { tags: "slow" }, async () => {
  const { root, darn } = withWork(COMPARING, { "wanted.txt": "on\n" });
  git(root, "update-index", "--skip-worktree", "wanted.txt");
  expect((await darn.fixWith(FIXER, ["--branch", ...SWITCH.args])).result.delivery).toEqual(REFUSED);
});

it("does not take an uncommitted fixture for the test, where the committed test fails", { tags: "slow" }, async () => {
  const files = { "state.txt": "off\n", "tests/wanted": "lit\n", "check.sh": "cmp state.txt tests/wanted\n" };
  const { darn } = withWork(files, { "tests/wanted": "on\n" });
  expect((await darn.fixWith(FIXER, ["--branch", ...SWITCH.args])).result.delivery).toEqual(REFUSED);
});

it("proves a branch by a check that is not committed yet, and carries only the patch's hunk", {
  tags: "slow",
}, async () => {
  const rest = "\n1\n2\n3\n4\n";
  const uncommitted = { "check.sh": SWITCH.files["check.sh"], "state.txt": `off${rest}mine\n` };
  const { root, darn } = withWork({ "state.txt": `off${rest}` }, uncommitted);
  const { status, result } = await darn.fixWith(FIXER, ["--branch", ...SWITCH.args]);
  expect([status, result.verdict, result.receipt.uncommitted]).toEqual([0, "verified", "left-out"]);
  expect(git(root, "show", `darn/${result.id}:state.txt`)).toBe(`on${rest}`);
  expect(read(root, "state.txt")).toBe(uncommitted["state.txt"]);
});

it("refuses a branch whose committed test the patch breaks, though the user's version of it passes", {
  tags: "slow",
}, async () => {
  const files = { "state.txt": "off\n", "test.sh": "grep -qx off state.txt\n" };
  const { darn } = withWork(files, { "test.sh": "grep -qx on state.txt\n" });
  const { result } = await darn.fixWith(FIXER, ["--branch", "--", "sh", "test.sh"]);
  expect([result.verdict, result.delivery]).toEqual(["verified", REFUSED]);
});

it("is unproven where only uncommitted work shows the bug", { tags: "slow" }, async () => {
  const files = { "mode.txt": "day\n", "lamps.txt": "day on\nnight off\n" };
  const check = { "check.sh": 'grep -qx "$(cat mode.txt) on" lamps.txt\n' };
  const { darn } = withWork({ ...files, ...check }, { "mode.txt": "night\n" });
  const fixer = [[patch("lamps.txt", "night off", "night on"), submit()]];
  const { status, result } = await darn.fixWith(fixer, ["--branch", "--accept", "unproven", ...SWITCH.args]);
  expect([status, result.verdict, result.delivery?.kind]).toEqual([0, "unproven", "branch"]);
});

it("proves a branch of code that came with the report", { tags: "slow" }, async () => {
  const issue = [
    "```\nimport math\nprint(math.sqrtt(4))\n```\n```\nTraceback (most recent call last):",
    '  File "main.py", line 2, in <module>\n    print(math.sqrtt(4))',
    "AttributeError: module 'math' has no attribute 'sqrtt'\n```\n",
  ].join("\n");
  const { root, darn } = withWork({ "notes.txt": "1\n" }, { "issue.md": issue });
  const { status, result } = await darn.json(["fix", "--model", "none", "--issue", "issue.md", "--branch"]);
  expect([status, result.verdict, result.receipt.uncommitted]).toEqual([0, "verified", "left-out"]);
  expect(git(root, "show", `darn/${result.id}:main.py`)).toContain("math.sqrt(4)");
});

it("judges a clean tree once", async () => {
  const { result, stderr } = await darnIn(repository(SWITCH.files)).fixWith(FIXER, ["--branch", ...SWITCH.args]);
  expect(result.delivery?.kind).toBe("branch");
  expect(stderr).not.toContain("again on HEAD");
});
