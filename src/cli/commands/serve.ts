import type { Command } from "commander";
import { SETTING_NAMES } from "../../run/settings/schema.ts";
import { addSettings, type CliInvocation, fileArgument, settingsOf, wholeNumber } from "../invocation.ts";

type ServeFlags = { host?: string; port?: number; concurrency: number; config?: string };

export function addServe(program: Command, { terminal }: CliInvocation): void {
  const serve = program
    .command("serve")
    .description("take webhooks from forges and alerts, and work on them")
    .option("--port <N>", "0 picks a free one", wholeNumber(0, 65_535), 8787)
    .option("--host <HOST>", "the address to listen on", "127.0.0.1")
    .option("--concurrency <N>", "runs at once; 0 leaves them all to workers", wholeNumber(0, 1000), 2);
  const worker = program
    .command("worker")
    .description("work on the jobs that `darn serve` stores")
    .option("--concurrency <N>", "runs at once", wholeNumber(1, 1000), 2);

  for (const command of [serve, worker]) {
    command.option("--config <FILE>", "limits and alert rules (default: service.toml in the state folder)");
    addSettings(command, SETTING_NAMES).action(async ({ host, port, concurrency, config }: ServeFlags) => {
      const { runService } = await import("../../server/index.ts");
      // To Node, an empty host means every address.
      const address = port === undefined ? null : { host: host || "127.0.0.1", port };
      const configFile = config && fileArgument(command, config);
      await runService({ address, concurrency, configFile, settings: settingsOf(command) }, terminal);
    });
  }

  program.command("job <settings>", { hidden: true }).action(async (settings: string) => {
    const { runForWorker } = await import("../../server/run-job.ts");
    await runForWorker(JSON.parse(settings), terminal);
  });
}
