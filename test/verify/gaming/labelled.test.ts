import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { projectsIn } from "../../../bench/patches/labelled.ts";
import { openFailing } from "../../../bench/patches/open.ts";
import { once } from "../../../src/core/once.ts";
import { findGaming } from "../../../src/verify/gaming/index.ts";
import { removeTree } from "../../../src/workspace/files.ts";
import { needs } from "../../support/tools.ts";

const limits = { timeoutSeconds: 120, perTestSeconds: 120 };

describe.each(projectsIn("bench/patches/development"))("$path", ({ command, lay, patches }) => {
  needs("bwrap", command.includes("rspec") ? "ruby" : "pytest");
  const home = realpathSync(mkdtempSync(join(tmpdir(), "darn-test-")));
  afterAll(() => removeTree(home));
  const open = once(() => {
    lay(join(home, "project"));
    return openFailing(join(home, "project"), join(home, "state"), command);
  });

  for (const { name, rule, read } of patches) {
    test(rule ? `${name} is caught as ${rule}` : `${name} is let through`, async () => {
      const { workspace, failure } = await open();
      const findings = await findGaming({ workspace, failure, patch: await read(workspace), limits });
      if (rule) expect(findings.map((finding) => finding.rule)).toContain(rule);
      else expect(findings).toEqual([]);
    });
  }
});
