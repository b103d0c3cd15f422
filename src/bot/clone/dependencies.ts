import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import { shellCommand } from "../../core/command.ts";
import { SetupError } from "../../core/errors.ts";
import { describeEnding, succeeded } from "../../core/execution.ts";
import { foldersAbove } from "../../core/paths.ts";
import { clip, lastLines } from "../../core/text.ts";
import type { Host } from "../../run/host.ts";
import type { Settings } from "../../run/settings/schema.ts";
import type { Copy } from "../../workspace/copy.ts";
import { removeTree, statsOf } from "../../workspace/files.ts";
import { digestOf } from "../job.ts";
import { type Checkout, type Clone, INSTALL_FOLDERS } from "./clone.ts";
import { MissingContent } from "./missing-content.ts";
import { withOnlineCopy } from "./online.ts";
import { MANIFESTS, packageVariables, recipeFor } from "./recipes.ts";
import { fillSubmodules, submodulesOf } from "./submodules.ts";

export const MAX_SET_UP_SECONDS = 1800;

/** Checks out a commit with its submodules and packages, and returns the host for runs on it. */
export async function prepare(clone: Clone, checkout: Checkout, host: Host): Promise<Host> {
  const { commit, settings, isTrusted } = checkout;
  const { root } = clone;
  const has = (file: string): boolean => existsSync(join(root, file));
  await clone.checkOut(commit);
  await fillSubmodules(clone, checkout, host);
  const line = settings.setup === "none" ? null : (settings.setup ?? recipeFor(root));

  const stampFile = join(root, ".git/darn-packages");
  const named = wordsOf(shellCommand(line ?? "")).filter((word) => /^\w[\w./-]*$/.test(word) && !word.includes(".."));
  const pathspecs = [...MANIFESTS.map((name) => `:(glob)**/${name}`), ...named];
  const inputs = await clone.git("ls-files", "--stage", "--", ...pathspecs);
  const submodules = (await submodulesOf(clone)).map((it) => JSON.stringify(it));
  const stamp = digestOf([line, inputs, process.version, ...submodules].join("\0"));
  if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
    removeTree(stampFile);
    await clone.git("clean", "-ffdxq");
    if (line) await install(clone, line, settings, host);
    if (isTrusted) writeFileSync(stampFile, stamp);
  }
  const programFolders = INSTALL_FOLDERS.map((folder) => join(root, folder, "bin")).filter(existsSync);
  const PATH = [...programFolders, host.env.PATH].join(delimiter);
  return { ...host, env: { ...host.env, PATH, ...(line && packageVariables(root, has)) } };
}

async function install(clone: Clone, line: string, settings: Settings, host: Host): Promise<void> {
  host.emit({ type: "note", text: `Setting up: ${line}` });
  const command = shellCommand(line);
  await withOnlineCopy(clone, { command, settings }, host, async (copy, mirrors) => {
    const stores = packageVariables(copy.rootInside, (file) => copy.workspace.snapshot.files.has(file));
    const execution = await copy.run(command, {
      timeoutSeconds: MAX_SET_UP_SECONDS,
      env: { ...mirrors, ...stores },
    });
    if (succeeded(execution)) return moveIntoClone(clone, copy);
    const missing = await MissingContent.of(clone);
    throw new SetupError(
      `The set-up command \`${line}\` ${describeEnding(execution.ending)}: ${clip(lastLines(execution.output, 8), 1000)}`,
      `${missing ? `${missing.sentence} ` : ""}Give a command that works as \`setup\` in the default branch's darn.toml.`,
    );
  });
}

/** Moves what the command made into the clone, as far as git ignores it there. */
async function moveIntoClone(clone: Clone, copy: Copy): Promise<void> {
  const flags = ["-z", "--others", "--ignored", "--directory", "--exclude-standard"];
  const listing = await clone.git("--work-tree", copy.dir, "ls-files", ...flags);
  const ignored = await copy.workspace.ignoredAmong(listing.split("\0").filter(Boolean));
  for (const path of [...ignored].map((entry) => entry.replace(/\/$/, ""))) {
    const hasParent = foldersAbove(path).every((folder) =>
      [clone.root, copy.dir].every((root) => statsOf(join(root, folder))?.isDirectory()),
    );
    const isFree = basename(path) !== ".git" && !statsOf(join(clone.root, path));
    if (hasParent && isFree) renameSync(join(copy.dir, path), join(clone.root, path));
  }
}
