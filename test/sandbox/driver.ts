// Stands for darn where a test must kill it or run it as another user: driver SANDBOX IMAGE PROJECT WORKSPACE LINES…
import { shellCommand } from "../../src/core/command.ts";
import { chooseSandbox, type SandboxChoice } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace } from "../../src/workspace/workspace.ts";

const [choice, image, folder = "", dir = "", ...lines] = process.argv.slice(2);
const exceptions = NO_EXCEPTIONS;
const workspace = await createWorkspace({
  project: await findProject(folder),
  chooseSandbox: () => chooseSandbox(choice as SandboxChoice, exceptions, process.env.PATH, async () => false, image),
  exceptions,
  dir,
  leftOut: [],
  programs: [],
  hostEnvironment: process.env,
  signal: new AbortController().signal,
});
const executions = [];
for (const line of lines) {
  executions.push(await workspace.withFreshCopy([], (copy) => copy.run(shellCommand(line), { timeoutSeconds: 100 })));
}
workspace.close();
console.log(JSON.stringify(executions));
