import { describeService } from "../../../core/service.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

const GIVE_UP = "if a package is missing, give up and name the command that installs it.";
const IS_REAL = "What you write there is real, stays, and is seen by the verifier's runs: change nothing by hand.";

/** Where a repairer's commands run, and what they can reach. */
export function describeReach(workspace: Workspace): string {
  const { sandbox } = workspace;
  const place = `You work in a private copy of the project, ${sandbox.name === "none" ? "with no sandbox" : "in a sandbox"}`;
  const limits = isOnline(workspace)
    ? `${place}. An install or a push needs a person's approval, and the verifier has neither: ${GIVE_UP}`
    : `${place} with no network. The network, an install or a push needs a person's approval, and the verifier has none of them: ${GIVE_UP}`;
  return [limits, ...describeServers(workspace)].join(" ");
}

/** Sentences on the servers that commands reach, and on what becomes of what they write there. */
export function describeServers(workspace: Workspace): string[] {
  const { ports } = workspace.exceptions;
  if (isOnline(workspace))
    return [`Commands reach the network and the user's own servers. ${IS_REAL}`, ...describeServices(workspace)];
  const opened = `Commands do reach the user's own server on localhost port ${ports.join(" and ")}. ${IS_REAL}`;
  return [...(ports.length > 0 ? [opened] : []), ...describeServices(workspace)];
}

function isOnline({ sandbox, exceptions }: Workspace): boolean {
  return exceptions.network || sandbox.name === "none";
}

function describeServices({ services }: Workspace): string[] {
  if (services.list.length === 0) return [];
  const each = services.list.map(
    (service) => describeService(service) + (service.prepare ? ` (after \`${service.prepare}\`)` : ""),
  );
  const names = Object.keys(services.variables);
  return [
    `Every command, the verifier's too, has its own new ${each.join(" and ")} on localhost, already started.`,
    "A database's contents last for that one command, so set up and query in the same one, and put any change of schema in the project's files.",
    ...(names.length > 0 ? [`These variables are set: ${names.join(", ")}.`] : []),
    "A service logs to service-PORT.log in the temporary folder.",
  ];
}
