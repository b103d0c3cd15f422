import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { repository } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

it("reads a project in place without copying it, showing its secrets or ever writing to it", async () => {
  const root = repository({ "app.py": "print(1)\n", ".env": "API_KEY=abc123abc123abc123\n" });
  const workspace = await openWorkspace(root, { readInPlace: true });

  expect(workspace.snapshot.text("app.py")).toBe("print(1)\n");
  expect(workspace.snapshot.text(".env")).toBeNull();
  expect(["baseline", "objects"].filter((name) => existsSync(join(workspace.dir, name)))).toEqual([]);
  const pasted = workspace.snapshot.withPasted([workspace.snapshot.change("pasted.py", Buffer.from("x"))]);
  expect([pasted.text("pasted.py"), workspace.snapshot.text("pasted.py")]).toEqual(["x", null]);
  workspace.close();
  expect(readdirSync(root).sort()).toEqual([".env", ".git", "app.py"]);
});
