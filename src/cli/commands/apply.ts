import type { Command } from "commander";
import { SetupError } from "../../core/errors.ts";
import type { Result } from "../../core/result.ts";
import { finish } from "../finish.ts";
import { acceptedIn, acceptOption, type CliInvocation } from "../invocation.ts";
import { presentDelivery } from "../present.ts";
import type { Terminal } from "../terminal.ts";

export function addApply(program: Command, { terminal }: CliInvocation): void {
  program
    .command("apply")
    .description("apply a finished run's patch to your files")
    .argument("<id>", "a run's id, or the start of one")
    .option("--branch", "commit it to a new branch instead")
    .addOption(acceptOption())
    .action(async (id: string, { branch }: { branch?: true }, command: Command) => {
      const { deliverLater, NotAccepted } = await import("../../run/finished-run.ts");
      const deliver = branch ? "branch" : "apply";
      try {
        printDelivery(terminal, await deliverLater(id, { deliver, accept: acceptedIn(command) }, terminal));
      } catch (error) {
        if (!(error instanceof NotAccepted && terminal.mayOffer)) throw error;
        await finish(terminal, { ...error.result, delivery: null }, deliver);
      }
    });
}

export function addUndo(program: Command, { terminal }: CliInvocation): void {
  program
    .command("undo")
    .description("take back the patch that a run applied, or delete the branch that it made")
    .argument("<id>", "a run's id, or the start of one")
    .action(async (id: string) => {
      const { undo } = await import("../../run/finished-run.ts");
      printDelivery(terminal, await undo(id, terminal));
    });
}

function printDelivery(terminal: Terminal, result: Result): void {
  const { delivery, patchFile } = result;
  if (delivery?.kind === "refused") throw new SetupError(delivery.reason, `The patch is kept in ${patchFile}.`);
  terminal.print(result, presentDelivery);
}
