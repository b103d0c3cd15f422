import { existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { wordsOf } from "../../../core/command.ts";
import { succeeded } from "../../../core/execution.ts";
import type { Failure } from "../../../core/failure.ts";
import { clip, listOf } from "../../../core/text.ts";
import { SNIPPET_SECONDS } from "../../../core/time-limits.ts";
import { findInSandbox } from "../../../sandbox/find-program.ts";
import { readableEntries } from "../../../workspace/inventory.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

const PROGRAMS = [
  "python3",
  "pytest",
  "uv",
  "node",
  "npm",
  "pnpm",
  "yarn",
  "go",
  "cargo",
  "java",
  "mvn",
  "make",
  "gcc",
];
const PYTHON = /^(python[\d.]*|pypy[\d.]*)$/;

/** Which interpreters and packages are there, so that the model need not ask. */
export async function describeMachine(workspace: Workspace, failure: Failure | null): Promise<string> {
  const lines = [
    `Installed: ${PROGRAMS.filter((name) => findInSandbox(name, workspace)).join(", ")}.`,
    await describePython(workspace, failure),
    describeNode(workspace),
  ];
  return lines.filter(Boolean).join("\n");
}

/** The Python that the check uses, or else the project's own. */
export function projectPython({ project }: Workspace, failure: Failure | null): string {
  const named = wordsOf(failure?.check.command ?? []).find((word) => PYTHON.test(basename(word)));
  const own = [".venv", "venv"].map((name) => join(project.root, name, "bin/python")).find((file) => existsSync(file));
  return named ?? (own ? relative(project.cwd, own) : "python3");
}

/** Starting Python takes longer than all else before the first request, so it is asked only where it matters. */
async function describePython(workspace: Workspace, failure: Failure | null): Promise<string | null> {
  const matters = failure
    ? /\bpy(thon|test)|\.py\b/.test(`${failure.check.command.join(" ")} ${failure.runs[0].execution.output}`)
    : [...workspace.snapshot.files].some((file) => file.endsWith(".py"));
  if (!matters) return null;
  const python = projectPython(workspace, failure);
  const command = [python, join(workspace.probes, "agent/packages.py")];
  const execution = await workspace.withFreshCopy([], (copy) => copy.run(command, { timeoutSeconds: SNIPPET_SECONDS }));
  return succeeded(execution) ? `${python} is ${clip(execution.output.trim(), 1200)}` : null;
}

function describeNode(workspace: Workspace): string | null {
  const { project, snapshot, sandbox } = workspace;
  const manifest = snapshot.resolve("package.json");
  if (!manifest) return null;
  const isOurs = sandbox.name !== "docker" && findInSandbox("node", workspace) === process.execPath;
  const declared = snapshot.text(manifest) ?? "";
  const installed = [project.cwd, project.root]
    .map((folder) => readableEntries(join(folder, "node_modules")).map(({ name }) => name))
    .find((names) => names.length > 0)
    ?.filter((name) => declared.includes(name.startsWith("@") ? `"${name}/` : `"${name}"`));
  return `node${isOurs ? ` is ${process.version} and` : ""} has these packages: ${listOf(installed ?? [], 50) || "none"}.`;
}
