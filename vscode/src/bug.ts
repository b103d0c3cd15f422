import { dirname } from "node:path";
import { type Uri, window, workspace } from "vscode";
import { quoteWord } from "../../src/core/command.ts";
import type { FixOrder } from "../../src/editor/acp/extension.ts";

/** Something to fix. `title` names it to the user, and commands start in `cwd`. */
export type Bug = { title: string; cwd: string; order: FixOrder };

/** The workspace folder that holds `uri`, or else the one that the user picks. */
export async function folderFor(uri?: Uri): Promise<string | undefined> {
  const own = uri && workspace.getWorkspaceFolder(uri);
  if (own) return own.uri.fsPath;
  const [only, another] = workspace.workspaceFolders ?? [];
  if (another) return (await window.showWorkspaceFolderPick({ placeHolder: "Which project has the bug?" }))?.uri.fsPath;
  if (only) return only.uri.fsPath;
  if (uri?.scheme === "file") return dirname(uri.fsPath);
  throw new Error("Open the project's folder first.");
}

/** Asks for the command that fails. `guess` is what the editor knows of it. */
export async function askForCommand(cwd: string | undefined, guess = ""): Promise<Bug | undefined> {
  if (cwd === undefined) return undefined;
  const command = await window.showInputBox({
    title: "Fix with darn",
    prompt: guess ? "Correct the command, as you would type it in a terminal." : "Which command fails?",
    placeHolder: "npm test",
    value: guess,
    ignoreFocusOut: true,
  });
  return command?.trim() ? commandBug(command, cwd) : undefined;
}

export function commandBug(command: string, cwd: string): Bug {
  return { title: command, cwd, order: { command } };
}

/** Variables go into the shell line itself, since the sandbox passes on none of its own accord. */
export function withVariables(variables: Record<string, string | null>, line: string): string {
  const settings = Object.entries(variables).flatMap(([name, value]) =>
    value === null ? [] : quoteWord(`${name}=${value}`),
  );
  return settings.length > 0 ? `export ${settings.join(" ")}; ${line}` : line;
}
