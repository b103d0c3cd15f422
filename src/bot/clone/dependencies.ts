import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { shellCommand, wordsOf } from "../../core/command.ts";
import { SetupError } from "../../core/errors.ts";
import { describeEnding, succeeded } from "../../core/execution.ts";
import { foldersAbove } from "../../core/paths.ts";
import { clip, lastLines } from "../../core/text.ts";
import { surveySite, withContext } from "../../run/context.ts";
import type { Host } from "../../run/host.ts";
import type { Settings } from "../../run/settings/schema.ts";
import type { Copy } from "../../workspace/copy.ts";
import { removeTree, statsOf } from "../../workspace/files.ts";
import { digestOf } from "../job.ts";
import type { Clone } from "./clone.ts";
import { MANIFESTS, packageVariables, recipeFor } from "./recipes.ts";

export const LONGEST_SET_UP_SECONDS = 1800;
/** Where packages come from. A value with a password in it is left out. */
const MIRRORS =
  /^(npm_config_(registry|cafile)|PIP_(INDEX_URL|TRUSTED_HOST|CERT)|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|SUMDB)|(HTTPS?|NO)_PROXY|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$/i;

/** `isTrusted` is false for a fork's code, whose installation no later job may inherit. */
export type Checkout = { commit: string; settings: Settings; isTrusted: boolean };

/** Checks out a commit with its packages, and returns the host for runs on it. */
export async function prepare(clone: Clone, { commit, settings, isTrusted }: Checkout, host: Host): Promise<Host> {
  const { root } = clone;
  const has = (file: string): boolean => existsSync(join(root, file));
  await clone.checkOut(commit);
  const line = settings.setup === "none" ? null : (settings.setup ?? recipeFor(root));

  const stampFile = join(root, ".git/darn-packages");
  const named = wordsOf(shellCommand(line ?? "")).filter((word) => /^\w[\w./-]*$/.test(word) && !word.includes(".."));
  const inputs = await clone.git(
    "ls-files",
    "--stage",
    "--",
    ...MANIFESTS.map((name) => `:(glob)**/${name}`),
    ...named,
  );
  const stamp = digestOf([line, inputs, process.version].join("\0"));
  if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
    removeTree(stampFile);
    await clone.git("clean", "-ffdxq");
    if (line) await install(clone, line, settings, host);
    if (isTrusted) writeFileSync(stampFile, stamp);
  }
  const PATH = [...(has(".venv") ? [join(root, ".venv/bin")] : []), host.env.PATH].join(delimiter);
  return { ...host, env: { ...host.env, PATH, ...(line && packageVariables(root, has)) } };
}

/** The command runs in a copy, with the network and none of the variables or paths that are open to other commands. */
async function install(clone: Clone, line: string, { sandbox, image }: Settings, host: Host): Promise<void> {
  host.emit({ type: "note", text: `Setting up: ${line}` });
  const command = shellCommand(line);
  const site = await surveySite({ folder: clone.root, ignoreProjectSettings: true }, host);
  const settings = { sandbox, image, allowNetwork: true };
  await withContext(
    { ...site, settings },
    { id: `setup-${digestOf(clone.root)}`, host, command },
    async ({ workspace }) => {
      const copy = workspace.newCopy();
      const mirrors = Object.entries(host.env).flatMap(([name, value]) =>
        MIRRORS.test(name) && !value?.includes("@") ? [[name, value]] : [],
      );
      const stores = packageVariables(copy.rootInside, (file) => workspace.snapshot.files.has(file));
      const execution = await copy.run(command, {
        timeoutSeconds: LONGEST_SET_UP_SECONDS,
        env: { ...Object.fromEntries(mirrors), ...stores },
      });
      if (succeeded(execution)) return adopt(clone, copy);
      throw new SetupError(
        `The set-up command \`${line}\` ${describeEnding(execution.ending)}: ${clip(lastLines(execution.output, 8), 1000)}`,
        "Give one that works as `setup` in the default branch's darn.toml.",
      );
    },
  );
}

/** Moves what the command made into the clone, as far as git ignores it there. */
async function adopt(clone: Clone, copy: Copy): Promise<void> {
  const listing = await clone.git(
    "--work-tree",
    copy.dir,
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--directory",
    "--exclude-standard",
  );
  const ignored = await copy.workspace.ignoredAmong(listing.split("\0").filter(Boolean));
  for (const path of [...ignored].map((entry) => entry.replace(/\/$/, ""))) {
    const isPlace = foldersAbove(path).every((folder) =>
      [clone.root, copy.dir].every((root) => statsOf(join(root, folder))?.isDirectory()),
    );
    const isFree = basename(path) !== ".git" && !statsOf(join(clone.root, path));
    if (isPlace && isFree) renameSync(join(copy.dir, path), join(clone.root, path));
  }
}
