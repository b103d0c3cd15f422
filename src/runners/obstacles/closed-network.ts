import { readFileSync } from "node:fs";
import { tryOr } from "../../core/errors.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { complaintIn } from "../services/complaint.ts";
import { isAboutOwnServer } from "./missing-service.ts";
import { errorLines, type Obstacle } from "./obstacle.ts";
import { withheldFromSetUp } from "./withheld-variables.ts";

const NETWORK_ERROR =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|UnknownHostException|gaierror)\b|Network is unreachable|Temporary failure in name resolution|Name or service not known|Connection refused|Could(?: not|n't) (?:resolve host|connect to server)/i;
const MAX_VARIABLES = 3;
/** From here on, Linux hands out ports to servers that ask for any. */
const FIRST_EPHEMERAL_PORT = 32768;
const LISTENING = /^\s*\d+: \w+:(\w{4}) \S+ 0A /gm;

export function closedNetwork(output: string, workspace: Workspace): Obstacle | null {
  const { exceptions, sandbox } = workspace;
  const line = errorLines(output).findLast((text) => NETWORK_ERROR.test(text));
  if (!line || exceptions.network || sandbox.name === "none" || isAboutOwnServer(line, workspace)) return null;
  if (isAboutTestsServer(output)) return null;
  return {
    cause: `fails because the sandbox has no network, not even to services on this machine (${line}).`,
    // Every blocked test has an obstacle, but only a refusal needs the files that the advice reads.
    get nextStep(): string {
      return networkAdvice(workspace);
    },
  };
}

/** A withheld variable often chooses between a service and a local stand-in. */
function networkAdvice(workspace: Pick<Workspace, "snapshot" | "withheldVariables">): string {
  const names = withheldFromSetUp(workspace).slice(0, MAX_VARIABLES);
  const flags = names.map((name) => `--allow-env ${name}`).join(" ");
  const otherwise = flags && ` Its set-up also reads variables that the sandbox withholds: try \`${flags}\`.`;
  return `If it needs one, pass \`--allow-network\`; for one server, \`--allow-port\` or a \`[[service]]\` in darn.toml will do.${otherwise}`;
}

/** Whether a port refused a connection that only a server of the command's own could have had. */
function isAboutTestsServer(output: string): boolean {
  const { port = 0, host } = complaintIn(errorLines(output), output) ?? {};
  return !host && port >= FIRST_EPHEMERAL_PORT && listeningPorts()?.includes(port) === false;
}

/** Null where the system does not list them. */
function listeningPorts(): number[] | null {
  const [v4, v6] = ["tcp", "tcp6"].map((name) => tryOr(null, () => readFileSync(`/proc/net/${name}`, "utf8")));
  return v4 ? [...`${v4}${v6 ?? ""}`.matchAll(LISTENING)].map(([, port = ""]) => Number.parseInt(port, 16)) : null;
}
