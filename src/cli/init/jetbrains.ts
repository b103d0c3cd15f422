import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-files.ts";
import type { InitTarget } from "./target.ts";

/** An IDE reads External Tools from its own settings, never from a project. */
export const jetbrains: InitTarget = {
  description: 'a "Fix with darn" External Tool, in the settings of each JetBrains IDE',
  roots: settingsFolders,
  files: () => ({ "tools/darn.xml": externalTool() }),
  nextSteps: () => [
    "Restart the IDE.",
    "Open a script that crashes or a file of failing tests, and choose Tools | darn | Fix with darn.",
  ],
};

/** The folder of each product's newest version, such as `PyCharm2025.3`. */
function settingsFolders(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME || homedir();
  const base =
    process.platform === "darwin"
      ? join(home, "Library/Application Support")
      : env.XDG_CONFIG_HOME || join(home, ".config");
  const vendor = join(base, "JetBrains");
  const newest = new Map<string, string>();
  for (const name of existsSync(vendor) ? readdirSync(vendor).sort() : []) {
    const [, product] = /^([A-Za-z]+)\d{4}\.\d$/.exec(name) ?? [];
    if (product) newest.set(product, join(vendor, name));
  }
  if (newest.size > 0) return [...newest.values()];
  throw new SetupError(`No JetBrains IDE has its settings in ${vendor}.`, "Start the IDE once, then try again.");
}

/** With absolute paths, since an IDE that is started from a desktop lacks the shell's PATH. */
function externalTool(): string {
  const parameters = `"${packageFile("bin/darn.js")}" fix --apply "$FilePath$"`;
  const option = (name: string, value: string): string =>
    `<option name="${name}" value="${value.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}" />`;
  return `<toolSet name="darn">
  <tool name="Fix with darn" description="Fix this script or file of tests, and apply the patch if it is verified" showInMainMenu="true" showInEditor="true" showInProject="true" disabled="false" useConsole="true" showConsoleOnStdOut="true" showConsoleOnStdErr="true" synchronizeAfterRun="true">
    <exec>
      ${option("COMMAND", process.execPath)}
      ${option("PARAMETERS", parameters)}
      ${option("WORKING_DIRECTORY", "$ProjectFileDir$")}
    </exec>
  </tool>
</toolSet>
`;
}
