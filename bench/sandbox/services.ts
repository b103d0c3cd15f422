// What each service adds to a command: node scripts/run-typescript.js bench/sandbox/services.ts
import { mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Service } from "../../src/core/service.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { discardTree } from "../../src/workspace/files.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace } from "../../src/workspace/workspace.ts";

const SAMPLES = 7;
const CASES: Record<string, { services?: Service[]; ports?: number[] }> = {
  nothing: {},
  "allow-port": { ports: [5432] },
  redis: { services: [{ kind: "redis" }] },
  postgres: { services: [{ kind: "postgres" }] },
};

const folder = mkdtempSync(join(tmpdir(), "darn-bench-"));
mkdirSync(join(folder, "project"));
try {
  for (const [name, { services, ports = [] }] of Object.entries(CASES)) {
    const exceptions = { ...NO_EXCEPTIONS, ports };
    const workspace = await createWorkspace({
      project: await findProject(join(folder, "project")),
      chooseSandbox: () => chooseSandbox("auto", exceptions, process.env.PATH, async () => false),
      ...{ exceptions, services, dir: join(folder, "work", name), leftOut: [], programs: [] },
      hostEnvironment: process.env,
      signal: new AbortController().signal,
    });
    const copy = workspace.newCopy();
    const times: number[] = [];
    while (times.length <= SAMPLES) {
      const startedAt = performance.now();
      await copy.run(["true"], { timeoutSeconds: 60 });
      times.push(Math.round(performance.now() - startedAt));
    }
    workspace.close();
    const [first, ...later] = times;
    console.log(`${name}: first ${first} ms, then a median of ${later.sort((a, b) => a - b)[SAMPLES >> 1]} ms`);
  }
} finally {
  discardTree(folder);
}
