import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { chooseSandbox, probeSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { tempFolder } from "../support/project.ts";

const CLOSED = NO_EXCEPTIONS;
const onLinux = test.runIf(process.platform === "linux");

onLinux("without bubblewrap, auto goes unconfined only if a person agrees", async () => {
  const empty = tempFolder();
  const agree = vi.fn(async () => true);
  expect((await chooseSandbox("auto", CLOSED, empty, agree)).name).toBe("none");
  expect(agree).toHaveBeenCalledWith(expect.stringContaining("apt install bubblewrap"));
  await expect(chooseSandbox("auto", CLOSED, empty, async () => false)).rejects.toThrow("pass `--sandbox none`");
});

onLinux.each([
  ["bwrap", "bubblewrap is not installed"],
  ["docker", "Docker is not installed"],
  ["seatbelt", "only on macOS"],
] as const)("%s, asked for by name, is never swapped for another", async (choice, problem) => {
  await expect(chooseSandbox(choice, CLOSED, tempFolder(), async () => true)).rejects.toThrow(problem);
});

onLinux("a bubblewrap that cannot start is reported in its own words", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "bwrap"), "#!/bin/sh\necho 'bwrap: no uid map' >&2; exit 1\n", { mode: 0o755 });
  expect(await probeSandbox("auto", folder)).toEqual({
    works: false,
    problem: "bubblewrap cannot start here (bwrap: no uid map).",
    remedy: expect.stringContaining("user namespaces"),
  });
});
