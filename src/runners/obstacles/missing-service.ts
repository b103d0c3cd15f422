import { portOf, SERVER_NAMES, type Service, type ServiceKind, USUAL_PORTS } from "../../core/service.ts";
import type { TestRun } from "../../core/test-run.ts";
import { clip, lastLines, unique } from "../../core/text.ts";
import { NOBODY_LISTENS } from "../../sandbox/ports.ts";
import { accountOf, variablesOf } from "../../workspace/services/recipes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { addServices, unprovided } from "../services/advice.ts";
import { type Complaint, complaintIn } from "../services/complaint.ts";
import { type DeclaredService, declaredServices } from "../services/declared.ts";
import { linesFor, serviceFor } from "../services/proposal.ts";
import { OTHER_SERVERS } from "../services/signs.ts";
import { errorLines, type Obstacle } from "./obstacle.ts";

const TIMED_OUT = /\btime(d )?out\b/i;
const UNSET = /KeyError|not (set|defined|found|provided|configured)|missing|required|undefined|\bset the\b/i;
const DROPPED = /connection|ECONNRESET|EPIPE|socket/i;

/** Makes a reader of the failures of `run`, which finds those that come of a server that is not there. */
export async function missingService(workspace: Workspace, run: TestRun): Promise<(text: string) => Obstacle | null> {
  const { output } = run.execution;
  const declared = await declaredServices(workspace.snapshot);
  const silentPort = new RegExp(`^${NOBODY_LISTENS} (\\d+)$`, "m").exec(lastLines(output, 20))?.[1];
  return (text) => {
    const lines = errorLines(text);
    if (silentPort && lines.some((line) => DROPPED.test(line))) return nobodyListens(silentPort);
    // A client that keeps trying prints its errors, and the test only runs out of time.
    const complaint =
      complaintIn(lines, text) ??
      (lines.some((line) => TIMED_OUT.test(line)) ? complaintIn(errorLines(output), output) : null);
    return complaint ? obstacleFor(complaint, declared, workspace) : unsetAddress(lines, declared, workspace);
  };
}

/** Whether an error is about a server that commands do reach, so that the closed network is not its cause. */
export function isAboutOwnServer(line: string, { services, exceptions }: Workspace): boolean {
  const { port, kind } = complaintIn([line], line) ?? {};
  if (port) return [...services.list.map(portOf), ...exceptions.ports].includes(port);
  // Not every client says which port refused it.
  return /refused/i.test(line) && services.list.some((own) => (kind ? own.kind === kind : own.start !== undefined));
}

function obstacleFor(complaint: Complaint, declared: DeclaredService[], workspace: Workspace): Obstacle | null {
  const { port, host, lacks } = complaint;
  const line = clip(complaint.line, 200);
  const { services, exceptions } = workspace;
  const isNamed = (each: DeclaredService): boolean => each.name === host || each.port === port;
  const kind = complaint.kind ?? declared.find(isNamed)?.kind;
  const own = services.list.find((each) => (port ? portOf(each) === port : kind && each.kind === kind));
  if (own) return amendment(own, complaint, line);
  if (lacks || (!host && exceptions.ports.includes(port ?? (kind ? USUAL_PORTS[kind] : 0)))) return null;
  if (!kind) return port && OTHER_SERVERS[port] ? withoutRecipe(OTHER_SERVERS[port], port, line) : null;

  const ofKind = declared.filter((each) => each.kind === kind);
  const model = ofKind.find(isNamed) ?? ofKind[0];
  const wanted = { ...(model ? serviceFor(model, port) : { kind, port: port ?? USUAL_PORTS[kind] }), host };
  return { cause: needs(kind, line), nextStep: addServices(wanted, model, declared, services.list) };
}

/** The service is there, but not as the tests expect it. */
function amendment(own: Service, { host, lacks }: Complaint, line: string): Obstacle | null {
  if (!own.kind || (!lacks && (!host || own.host === host))) return null;
  const { databases } = accountOf(own);
  if (lacks && "database" in lacks && databases.includes(lacks.database)) return null;
  const added =
    lacks && "database" in lacks ? { database: unique([lacks.database, own.database ?? []].flat()) } : lacks;
  const amended = linesFor([{ ...own, host: host ?? own.host, ...added }]);
  return {
    cause: `fails because its ${SERVER_NAMES[own.kind]} service is not as the tests expect (${line}).`,
    nextStep: `In darn.toml, make it:\n\n${amended}`,
  };
}

/** The project's CI or compose file sets a variable that the tests cannot do without. */
function unsetAddress(
  lines: string[],
  declared: DeclaredService[],
  { services, environment }: Workspace,
): Obstacle | null {
  for (const model of unprovided(declared, services.list)) {
    const wanted = serviceFor(model);
    const names = Object.keys(variablesOf([wanted])).filter((name) => !(name in environment));
    const line = lines.findLast((each) => UNSET.test(each) && each.split(/\W+/).some((word) => names.includes(word)));
    if (line)
      return {
        cause: needs(model.kind, clip(line, 200)),
        nextStep: addServices(wanted, model, declared, services.list),
      };
  }
  return null;
}

function needs(kind: ServiceKind, line: string): string {
  return `fails for want of a ${SERVER_NAMES[kind]} server (${line}).`;
}

function withoutRecipe(server: string, port: number, line: string): Obstacle {
  return {
    cause: `fails for want of a ${server} server (${line}).`,
    nextStep: `Pass \`--allow-port ${port}\` to let commands read and change this machine's, or have darn start one for each run, in darn.toml:\n\n[[service]]\nstart = "THE COMMAND THAT STARTS IT"\nport = ${port}`,
  };
}

function nobodyListens(port: string): Obstacle {
  return {
    cause: `fails because nothing on this machine accepts connections on port ${port}, which \`allow-port\` opens.`,
    nextStep: "Start that server, or have darn start one with a `[[service]]` in darn.toml.",
  };
}
