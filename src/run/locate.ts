import { showCommand } from "../core/command.ts";
import type { Locations } from "../core/diagnosis.ts";
import { masked } from "../core/secrets/index.ts";
import { reproduce } from "../reproduce/index.ts";
import { explain } from "../verify/run-verdict.ts";
import { surveySite, withContext } from "./context.ts";
import type { Host } from "./host.ts";
import { openCase } from "./open-case.ts";
import { newRunId } from "./recorded.ts";
import type { LocateRequest } from "./request.ts";
import { diagnoseStage } from "./stages/diagnose.ts";
import { suiteAsCheck, takeReproduction } from "./stages/reproduce.ts";

/** Ranks where a bug is. Needs no model, and with only a report runs nothing. */
export async function locate(request: LocateRequest, host: Host): Promise<Locations> {
  const given = request.command?.length ? request.command : undefined;
  const onlyReads = !given && request.issue !== undefined;
  const site = await surveySite(request, host);
  return withContext(
    site,
    { id: newRunId(), host, command: given, issue: request.issue, onlyReads },
    async (context) => {
      const { workspace, settings, emit } = context;
      const command = onlyReads
        ? null
        : (given ?? (await suiteAsCheck(context, "Give a failing command after `--`, or `--issue FILE`.")));
      const bug = await openCase(context, command, request.issue);
      if (command) {
        emit({ type: "stage", stage: "reproduce", detail: showCommand(command) });
        const seen = await reproduce(
          workspace,
          { command, author: "user", files: [] },
          settings.commandTimeout ?? null,
        );
        takeReproduction(context, bug, command, seen);
      }
      if (!bug.failure && !bug.report.text)
        return { locations: [], note: bug.noFailure ? explain(bug.noFailure) : undefined };
      await diagnoseStage(context, bug, "thorough");
      return masked(
        { locations: bug.diagnosis.suspects.map(({ file, line, why }) => ({ file, line, why })) },
        workspace,
      );
    },
  );
}
