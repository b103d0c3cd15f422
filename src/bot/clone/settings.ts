import type { Emit } from "../../core/events.ts";
import type { Home } from "../../run/home.ts";
import { loadSettings, PROJECT_SETTINGS, parseSettings } from "../../run/settings/load.ts";
import { infoOf, kebabCase, type SettingName, type Settings } from "../../run/settings/schema.ts";
import { NATIVE_SANDBOX } from "../../sandbox/index.ts";
import type { Clone } from "./clone.ts";

export const LONGEST_RUN_SECONDS = 3600;

/** The operator's settings, and under them the harmless ones of the default branch, whose tip is `commit`. */
export async function settingsAt(
  clone: Clone,
  commit: string,
  home: Home,
  given: Settings,
  emit: Emit,
): Promise<Settings> {
  const text = (await clone.ask("cat-file", "blob", `${commit}:${PROJECT_SETTINGS}`)) ?? "";
  const project = parseSettings(text.replace(/^\uFEFF/, ""), `The default branch's ${PROJECT_SETTINGS}`);
  for (const name of Object.keys(project) as SettingName[]) {
    if (infoOf(name).harmless) continue;
    emit({
      type: "warning",
      text: `Ignoring ${kebabCase(name)} in the repository's ${PROJECT_SETTINGS}: only whoever runs darn can set it.`,
    });
    delete project[name];
  }
  const { sandbox = "auto", ...settings } = { ...project, ...loadSettings(home, null, given, emit) };
  // `auto` would offer to go without a sandbox, which is not for someone in a thread to approve.
  return { timeout: LONGEST_RUN_SECONDS, ...settings, sandbox: sandbox === "auto" ? NATIVE_SANDBOX : sandbox };
}
