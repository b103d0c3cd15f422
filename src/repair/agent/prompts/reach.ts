import { describeService, type Service } from "../../../core/service.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

const GIVE_UP = "if a package is missing, give up and name the command that installs it.";
const REAL_SERVERS = "What you write there is real, stays, and is seen by the verifier's runs: change nothing by hand.";

/** What a model's commands can reach, and what becomes of what they write there. */
export function describeReach({ sandbox, exceptions, services }: Workspace): string {
  const { network, ports } = exceptions;
  const isOnline = network || sandbox.name === "none";
  const place = `You work in a private copy of the project, ${sandbox.name === "none" ? "with no sandbox" : "in a sandbox"}`;
  const others =
    ports.length > 0 ? ` but the user's own server on localhost port ${ports.join(" and ")}. ${REAL_SERVERS}` : ".";
  const reach = isOnline
    ? `${place}. Commands reach the network and the user's own servers. ${REAL_SERVERS} An install or a push needs a person's approval, and the verifier has neither: ${GIVE_UP}`
    : `${place} with no network${others} The network, an install or a push needs a person's approval, and the verifier has none of them: ${GIVE_UP}`;
  return services.list.length > 0 ? `${reach} ${describeServices(services.list, services.variables)}` : reach;
}

function describeServices(services: readonly Service[], variables: Readonly<Record<string, string>>): string {
  const each = services.map(
    (service) => describeService(service) + (service.prepare ? ` (after \`${service.prepare}\`)` : ""),
  );
  const names = Object.keys(variables);
  return [
    `Every command, the verifier's too, has its own new ${each.join(" and ")} on localhost, already started.`,
    "A database's contents last for that one command, so set up and query in the same one, and put any change of schema in the project's files.",
    names.length > 0 && `These variables are set: ${names.join(", ")}.`,
    "A service logs to service-PORT.log in the temporary folder.",
  ]
    .filter(Boolean)
    .join(" ");
}
