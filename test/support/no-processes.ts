import { ChildProcess } from "node:child_process";
import { createRequire, syncBuiltinESMExports } from "node:module";

function refuse(): never {
  throw new Error("A unit test starts no process. Move this one to a file that is not named *.unit.test.ts.");
}

// Every asynchronous way to start a process goes through this method.
Object.assign(ChildProcess.prototype, { spawn: refuse });
Object.assign(createRequire(import.meta.url)("node:child_process"), {
  spawnSync: refuse,
  execSync: refuse,
  execFileSync: refuse,
});
syncBuiltinESMExports();
