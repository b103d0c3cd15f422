import type { Command } from "commander";
import { SetupError } from "../../core/errors.ts";
import { type CliInvocation, wholeNumber } from "../invocation.ts";

const PORT = 7326;

export function addUi(program: Command, { terminal }: CliInvocation): void {
  program
    .command("ui")
    .description("serve the dashboard of this machine's runs")
    .option("--port <N>", "the port, or 0 for any that is free", wholeNumber(0, 65_535), PORT)
    .option("--host <ADDRESS>", "the address to listen on", "127.0.0.1")
    .action(async ({ host, port }: { host: string; port: number }) => {
      if (host.trim() === "") throw new SetupError("--host is empty.", "Give an address, such as 127.0.0.1.");
      const { serveDashboard } = await import("../../dashboard/local.ts");
      await serveDashboard({ host, port }, terminal, (url) =>
        terminal.print({ url }, (_, { cyan, dim }) => `The dashboard is at ${cyan(url)}\n${dim("Ctrl-C stops it.")}`),
      );
    });
}
