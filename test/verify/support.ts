import { type Command, commandFromWords } from "../../src/core/command.ts";
import type { RunEvent } from "../../src/core/events.ts";
import { createVerifier, onFreshCopies, type VerifierOptions } from "../../src/verify/index.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { failureOf } from "../support/failure.ts";
import { type Files, plainFolder, tempFolder } from "../support/project.ts";
import { openWorkspace } from "../support/workspace.ts";

/** A file's new text, null to delete it, or a piece of its text and what replaces that. */
export type Edits = Record<string, string | null | readonly [string, string]>;

export function patchOf({ snapshot }: Workspace, edits: Edits) {
  return Object.entries(edits).map(([path, edit]) => {
    if (edit === null) return { path, before: snapshot.read(path), after: null };
    if (typeof edit === "string") return snapshot.change(path, Buffer.from(edit));
    const text = snapshot.text(path) ?? "";
    if (!text.includes(edit[0])) throw new Error(`${path} does not hold ${edit[0]}`);
    return snapshot.change(path, Buffer.from(text.replace(edit[0], () => edit[1])));
  });
}

export function commandOf(line: string): Command {
  return /[|&;<>"'$*]/.test(line) ? commandFromWords([line]) : commandFromWords(line.split(" "));
}

/** A verifier for `files`, in which `check` fails. `ran` gathers the commands that it starts. */
export async function verifierFor(files: Files, check: string | null, options: Partial<VerifierOptions> = {}) {
  const workspace = await openWorkspace(plainFolder(files));
  const failure = check === null ? null : await failureOf(workspace, commandOf(check));
  const ran: string[] = [];
  const { run } = workspace.sandbox;
  workspace.sandbox.run = (launch) => {
    ran.push(launch.command.join(" "));
    return run.call(workspace.sandbox, launch);
  };
  const events: RunEvent[] = [];
  const settings = {
    workspace,
    runTests: onFreshCopies(workspace),
    failure,
    suite: null,
    commandTimeoutSeconds: null,
    allowTestEdits: false,
    cacheDir: tempFolder(),
    emit: (event: RunEvent) => events.push(event),
    ...options,
  };
  const verify = createVerifier(settings);
  return { ...settings, verify, events, ran, judge: (edits: Edits) => verify(patchOf(workspace, edits)) };
}
