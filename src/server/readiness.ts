import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { Adapter } from "../forges/adapter.ts";
import { FORGES, hasCredentials } from "../forges/index.ts";
import { checkSetup } from "../run/doctor.ts";
import { withTemporaryFolder } from "../workspace/files.ts";
import type { Service } from "./service.ts";

const NEEDED_BY_RUNS = new Set(["git", "sandbox", "model"]);

/** Says at the start what a run would miss, which would otherwise first be read in a comment on someone's issue. */
export async function warnOfMissing({ env, settings, log }: Service, signal: AbortSignal): Promise<void> {
  const forges = Object.values(FORGES).filter(({ webhooks }) => webhooks);
  if (!Object.values(FORGES).some((forge) => hasCredentials(forge, env))) {
    const detail = `There is no token for any forge. Set ${forges.map(({ variables }) => variables.token).join(", or ")}.`;
    log("warn", "missing", { what: "forge", detail });
  }
  for (const forge of forges.filter((forge) => hasCredentials(forge, env))) {
    const detail = faultOfAddress(forge, env);
    if (detail) log("warn", "missing", { what: "forge", detail });
  }
  const host = { env, signal, emit: () => {}, confirm: async () => false };
  try {
    // The service has no project yet, so an empty folder stands in for one.
    const checks = await withTemporaryFolder(join(tmpdir(), "darn-"), (folder) => checkSetup(folder, settings, host));
    for (const { name, ok, detail } of checks) {
      if (!ok && NEEDED_BY_RUNS.has(name)) log("warn", "missing", { what: name, detail });
    }
  } catch (error) {
    log("warn", "cannot examine this machine", { error: messageOf(error) });
  }
}

function faultOfAddress({ title, variables, site }: Adapter, env: NodeJS.ProcessEnv): string | null {
  try {
    return site(env) ? null : `There is a token for ${title}, but no address. Set ${variables.url}.`;
  } catch (error) {
    return messageOf(error);
  }
}
