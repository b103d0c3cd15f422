import { chmodSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { git, plainFolder, read, repository, writeFiles } from "../support/project.ts";
import { SLUG, SWITCH } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const pathsIn = (patch: string | null) => [...(patch ?? "").matchAll(/^diff --git a\/(\S+)/gm)].map(([, path]) => path);

it("judges staged, unstaged and untracked work against HEAD, and leaves it as it is", async () => {
  const root = repository({
    ...SWITCH.files,
    "check.sh": "test -f node_modules/lib || exit 0\ngrep -qx on state.txt || test -d new || ! test -f gone/file\n",
    ".env": "KEY=old\n",
    "gone/file": "old\n",
    "staged.txt": "old\n",
    "becomes-folder": "old\n",
    "tool.txt": "",
  });
  for (const path of ["gone", "becomes-folder"]) rmSync(join(root, path), { recursive: true });
  writeFiles(root, { "staged.txt": "new\n", "state.txt": "on\n", "new/deep/file": "new\n", "becomes-folder/file": "" });
  writeFiles(root, { "node_modules/lib": "", ".env": "KEY=new\n", "run.log": "" });
  chmodSync(join(root, "tool.txt"), 0o755);
  symlinkSync("state.txt", join(root, "link"));
  git(root, "add", "staged.txt");
  const [status, index] = [git(root, "status", "--short"), readFileSync(join(root, ".git/index"))];

  const { result } = await darnIn(root).json(["verify", ...SWITCH.args]);

  expect(result).toMatchObject({ verdict: "verified", by: "user", receipt: { uncommitted: "patch" } });
  expect(pathsIn(result.patch).join(" ")).toBe(
    "becomes-folder becomes-folder/file gone/file link new/deep/file staged.txt state.txt tool.txt",
  );
  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  expect([git(root, "status", "--short"), read(root, "state.txt")]).toEqual([status, "on\n"]);
});

it("does not take an edited test for a fix", { tags: "slow" }, async () => {
  const root = repository(SLUG.files);
  writeFiles(root, { "slug.test.js": SLUG.files["slug.test.js"].replace("hello-world", "hello world") });
  const { status, result } = await darnIn(root).json(["verify", "--uncommitted", ...SLUG.args]);
  expect([status, pathsIn(result.patch)]).toEqual([1, ["slug.test.js"]]);
});

it("keeps line endings that git converts out of the patch", async () => {
  const files = { ".gitattributes": "*.txt eol=crlf\n", "state.txt": "a\r\noff\r\n", "check.sh": "grep ^on state.txt" };
  const root = repository(files);
  writeFiles(root, { "state.txt": "a\r\non\r\n" });
  const { result } = await darnIn(root).json(["verify", ...SWITCH.args]);
  expect(result).toMatchObject({ verdict: "verified", patch: expect.stringContaining(" a\r\n-off\r\n+on\r\n") });
});

it.each([
  [repository, [], /no uncommitted changes/],
  [plainFolder, [], /no commit to judge/],
  [repository, ["--uncommitted", "--patch", "check.sh"], /cannot be used with/],
])("says why there is nothing to judge (%#)", async (make, flags, message) => {
  const outcome = await darnIn(make(SWITCH.files)).run(["verify", ...flags, ...SWITCH.args]);
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

it.each([
  ["smudge", "true"],
  ["smudge", "false"],
  ["clean", "true"],
])("names a %s filter that fails (required: %s)", async (step, required) => {
  const root = repository({ ...SWITCH.files, ".gitattributes": "state.txt filter=vault\n" });
  for (const [name, value] of Object.entries({ clean: "cat", smudge: "cat", [step]: "false", required }))
    git(root, "config", `filter.vault.${name}`, value);
  writeFiles(root, { "state.txt": "on\n\n" });
  expect(await darnIn(root).run(["verify", ...SWITCH.args])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/git cannot read .*external filter.*install or unlock/s),
  });
});
