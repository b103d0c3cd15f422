import { execFileSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap", "python");

test("a copy has the user's bytecode, which never hides an edit of the same size or enters a patch", async () => {
  const root = plainFolder({ "old.py": "VALUE = 1\n", "recent.py": "VALUE = 1\n" });
  const now = Date.now() / 1000;
  utimesSync(join(root, "old.py"), now - 600, now - 600);
  utimesSync(join(root, "recent.py"), now + 600, now + 600);
  execFileSync("python3", ["-m", "compileall", "-q", "."], { cwd: root, env: { PATH: process.env.PATH } });
  const workspace = await openWorkspace(root);
  const copy = workspace.newCopy();
  const run = async () =>
    (
      await copy.run(["python3", "-vc", "import old, recent; print('sum', old.VALUE + recent.VALUE)"], {
        timeoutSeconds: 120,
      })
    ).output;

  expect((await run()).match(/\w+(?=\.cpython-\d+\.pyc matches \S+\/project\/)/g)).toEqual(["old"]);
  copy.write([workspace.snapshot.change("old.py", Buffer.from("VALUE = 2\n"))]);
  expect(await run()).toContain("sum 3");
  expect((await copy.changes()).map(({ path }) => path)).toEqual(["old.py"]);
});

test("a model's copy has no bytecode of a file that is kept from it", async () => {
  const root = plainFolder({ "app_secrets.py": 'KEY = "marker-12345"\n', "app.py": "" });
  for (const file of ["app_secrets.py", "app.py"]) utimesSync(join(root, file), 1e9, 1e9);
  execFileSync("python3", ["-m", "compileall", "-q", "."], { cwd: root, env: { PATH: process.env.PATH } });
  const copy = (await openWorkspace(root)).newCopy();
  copy.hideSecrets();
  expect(readdirSync(join(copy.dir, "__pycache__"))).toEqual([expect.stringMatching(/^app\./)]);
});
