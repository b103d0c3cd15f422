import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { SetupError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { Home } from "../../run/home.ts";
import { PROJECT_SETTINGS, readSettings } from "../../run/settings/load.ts";
import { kebabCase } from "../../run/settings/schema.ts";
import { trust } from "../../run/settings/trust.ts";
import { findProject } from "../../workspace/project.ts";
import { type CliInvocation, folderOf } from "../invocation.ts";

export function addTrust(program: Command, { terminal }: CliInvocation): void {
  const command = program
    .command("trust")
    .description(
      `let this project's ${PROJECT_SETTINGS}, as it reads now, choose the model, raise limits and widen the sandbox`,
    )
    .action(async () => {
      const file = join((await findProject(folderOf(command))).root, PROJECT_SETTINGS);
      if (!existsSync(file)) throw new SetupError(`${file} does not exist.`, "A project without one needs no trust.");
      const settings = readSettings(file);
      trust(new Home(terminal.env), file);
      const lines = Object.entries(settings).map(([name, value]) => `  ${kebabCase(name)} = ${JSON.stringify(value)}`);
      terminal.print({ file, settings }, () => printable([`Trusted until it changes: ${file}`, ...lines].join("\n")));
    });
}
