import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Patch } from "../core/patch.ts";
import { unique } from "../core/text.ts";
import { languageOf } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { readState } from "../workspace/files.ts";
import { withInstalled } from "../workspace/installed.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Additions, additionsTo, isLeftAs } from "./collect.ts";
import { copiedSources } from "./copied-sources.ts";
import { digestOfFiles } from "./fingerprint.ts";
import { fromRoot } from "./from-root.ts";
import { MAX_SET_UP_SECONDS } from "./install.ts";
import { type Installation, installedFrom, placesIn } from "./installation.ts";
import type { SetupPlan } from "./plan.ts";

/** The files that the plan's build makes of the baseline with `patch`. A build that fails leaves what it leaves. */
export function build(workspace: Workspace, { build: line }: SetupPlan, patch: Patch): Promise<Patch> {
  return workspace.withFreshCopy(patch, async (copy) => {
    await copy.run(fromRoot(copy, line ?? ""), {
      timeoutSeconds: MAX_SET_UP_SECONDS,
      env: { CI: "true" },
      services: "none",
    });
    const given = new Set([...patch.map(({ path }) => path), ...workspace.inventory.ignoredFiles]);
    return additionsTo(copy, given).files.map((path) => ({
      path,
      before: null,
      after: readState(join(copy.dir, path)),
    }));
  });
}

/**
 * Finds what of a new installation comes from the project's own code, and so would go stale. What the build can make
 * again is removed. For the rest, the source is noted.
 */
export async function separateOwnCode(
  workspace: Workspace,
  { plan, patch }: { plan: SetupPlan; patch: Patch },
  made: Additions & { dir: string },
): Promise<{ installation: Installation; built: Patch }> {
  const { tree } = placesIn(made.dir);
  const isMetadata = (path: string): boolean => isLeftAs("metadata", path);
  const bare = installedFrom({ ...made, files: made.files.filter(isMetadata) }, workspace);
  const mayBuild = plan.build !== null && !made.files.every(isMetadata);
  const built = mayBuild ? await build(workspace.withBase(withInstalled(workspace, bare)), plan, patch) : [];
  const remade = new Set(built.map(({ path }) => path));
  const files = made.files.filter((path) => !remade.has(path));
  for (const path of made.files) if (remade.has(path)) rmSync(join(tree, path));

  const snapshot = workspace.snapshot.withPatch(patch);
  const sources = [...snapshot.files].filter((path) => !isTestFile(path));
  const project = { files: sources, text: (path: string): string => snapshot.text(path) ?? "" };
  const installed = { root: workspace.project.root, tree, folders: made.folders, files };
  const isCode = (path: string): boolean => languageOf(path) !== null && !isMetadata(path);
  // A user's line may copy code in any way.
  const folders = plan.hasOwnSteps ? made.folders.map((folder) => join(tree, folder)) : [];
  const copied = [
    ...plan.languages.flatMap((facts) => facts.frozenSources?.(installed, project) ?? []),
    ...copiedSources(folders, snapshot, sources),
  ];
  // Nothing tells which source generated code came from.
  const frozen = unique(files.some(isCode) ? sources : copied).sort();
  const installation = {
    ...made,
    files,
    builds: built.length > 0,
    frozen,
    frozenDigest: digestOfFiles(snapshot, frozen),
  };
  return { installation, built };
}
