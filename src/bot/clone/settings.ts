import type { Emit } from "../../core/events.ts";
import { withoutBom } from "../../core/file-text.ts";
import type { Home } from "../../run/home.ts";
import { loadSettings, PROJECT_SETTINGS, parseSettings } from "../../run/settings/load.ts";
import type { Settings } from "../../run/settings/schema.ts";
import { tighten } from "../../run/settings/tighten.ts";
import { NATIVE_SANDBOX } from "../../sandbox/index.ts";
import type { Clone } from "./clone.ts";

export const MAX_RUN_SECONDS = 3600;

/** The operator's settings, as tightened by those of the default branch, whose tip is `commit`. */
export async function settingsAt(
  clone: Clone,
  commit: string,
  home: Home,
  given: Settings,
  emit: Emit,
): Promise<Settings> {
  const text = (await clone.ask("cat-file", "blob", `${commit}:${PROJECT_SETTINGS}`)) ?? "";
  // In a clone of darn's own, whoever may push to the default branch may say how it is set up.
  const { setup = "auto", ...project } = parseSettings(withoutBom(text), `The default branch's ${PROJECT_SETTINGS}`);
  const own = { timeout: MAX_RUN_SECONDS, setup, ...loadSettings(home, null, given, emit) };
  const { taken, ignored } = tighten(own, project);
  if (ignored) {
    emit({
      type: "warning",
      text: `Ignoring ${ignored} in the repository's ${PROJECT_SETTINGS}: only whoever runs darn can set that.`,
    });
  }
  const { sandbox = "auto", ...settings } = { ...own, ...taken };
  // `auto` would offer to go without a sandbox, which is not for someone in a thread to approve.
  return { ...settings, sandbox: sandbox === "auto" ? NATIVE_SANDBOX : sandbox };
}
