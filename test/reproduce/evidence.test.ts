import { expect, test } from "vitest";
import { evidenceOf } from "../../src/reproduce/evidence.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const PROGRAM = 'pub fn half(n: i32) -> i32 {\n    if n < 0 { panic!("negative") }\n    n / two\n}\n';

test.for([
  ["no-crash", `/// \`\`\`text\n/// half(4)\n/// \`\`\`\n${PROGRAM}`],
  ["user-test", `${PROGRAM}#[test]\nfn halves() { assert_eq!(half(4), 2); }\n`],
] as const)("a crate that does not build is judged as %s by the tests in its source", async ([evidence, source]) => {
  const workspace = await openWorkspace(plainFolder({ "src/lib.rs": source }));
  const ending = { kind: "exited", status: 101 } as const;
  const execution = { ending, output: "", logFile: "", outputBytes: 0, milliseconds: 1 };
  const run = { execution, runner: "cargo test", tests: [], loadErrors: [{ file: null, message: "error[E0425]" }] };
  const check = { command: ["cargo", "test"], author: "user", files: [], script: null } as const;
  expect(await evidenceOf({ workspace, check, run, traces: [] })).toBe(evidence);
});
