import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { git, read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { call, patch, SWITCH, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

test("a delivery names the hooks that did not run, and runs none that was written in the sandbox", {
  tags: "slow",
}, async () => {
  const ran = join(tempFolder(), "ran");
  const root = repository({ ...SWITCH.files, ".husky/commit-msg": `#!/bin/sh\ntouch ${ran}\n` });
  chmodSync(join(root, ".husky/commit-msg"), 0o755);
  git(root, "config", "core.hooksPath", ".husky");
  const copies = [".husky/reference-transaction", ".git/hooks/post-commit"].map((to) => `cp .husky/commit-msg ${to}`);
  const darn = darnIn(root);
  const script = [[shell(["mkdir -p .git/hooks", ...copies].join("; ")), SWITCH.fix, submit()]];
  const { result } = await darn.fixWith(script, SWITCH.args);

  const { stdout } = await darn.run(["apply", result.id, "--branch"]);

  expect(result.patch).toContain(".husky/reference-transaction");
  expect(stdout).toMatch(/hooks\s+did\s+not\s+run:\s+commit-msg\./);
  expect([ran, join(root, ".git/hooks/post-commit")].filter(existsSync)).toEqual([]);
});

test("a linked worktree gets the verdict and the patch that a plain clone does", { tags: "slow" }, async () => {
  const [root, linked] = [repository(SWITCH.files), join(tempFolder(), "linked")];
  git(root, "worktree", "add", "--quiet", linked);
  for (const folder of [root, linked]) {
    const { result } = await darnIn(folder).fixWith([[SWITCH.fix, shell("git add --all"), submit()]], SWITCH.args);
    expect(result.verdict).toBe("verified");
    expect(result.patch).toMatch(/^diff --git a\/state.txt b\/state.txt\n[^@]*@@ -1 \+1 @@\n-off\n\+on\n$/);
  }
});

test("a file in a submodule, named with Chinese, a space and a quote, is found, mended, applied and undone", {
  tags: "slow",
}, async () => {
  const name = "开 关's.txt";
  const root = repository({ "check.sh": "grep -qx on vendor/*.txt\n" });
  git(root, "submodule", "add", repository({ [name]: "switched-off\n" }), "vendor");
  git(root, "commit", "--quiet", "--message", "Add a submodule");
  writeFiles(root, { "notes.txt": "mine\n" });
  const [darn, path] = [darnIn(root), `vendor/${name}`];
  const script = [call("search_code", { query: "switched-off" }), [patch(path, "switched-off", "on"), submit()]];

  const { result, server } = await darn.fixWith(script, ["--apply", ...SWITCH.args]);

  expect(server.requests[1]?.results).toEqual([expect.stringContaining(path)]);
  expect([result.delivery, read(root, path)]).toEqual([{ kind: "applied", files: [path] }, "on\n"]);
  await darn.run(["undo", result.id]);
  expect(git(root, "status", "--porcelain")).toBe("?? notes.txt\n");
});
