import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { type Command, showCommand } from "../../core/command.ts";
import { SetupError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { type TestRun, testsWith } from "../../core/test-run.ts";
import { clip, lastLines } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { missingPackage } from "./missing-package.ts";
import { withheldFromSetUp } from "./withheld-variables.ts";

/** Why a command fails here though the project may be sound, and what would open the way. */
type Obstacle = { cause: string; nextStep: string };

const NETWORK_ERROR =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|UnknownHostException|gaierror)\b|Network is unreachable|Temporary failure in name resolution|Name or service not known|Connection refused|Could(?: not|n't) (?:resolve host|connect to server)/i;
const MISSING_VARIABLE =
  /KeyError|unbound variable|parameter (?:null or )?not set|not (?:set|defined|found|present|provided|configured)|missing|required|must be|undefined|unset|未设置|缺少/i;
const MISSING_PATH = /No such file or directory|ENOENT|Cannot find module|not found/i;
const MISSING_PROGRAM =
  /([^\s:'‘]+)['’]?: (?:command not found|not found|No such file or directory|Permission denied)$/m;
const SYSTEM_PATHS = ["/usr", "/bin", "/lib", "/etc", "/dev"];
const MAX_LINE_LENGTH = 500;
const MAX_VARIABLES = 3;

/** What in the sandbox or on this machine caused the failure that `output` tells of. */
export function obstacleIn(output: string, workspace: Workspace): Obstacle | null {
  return (
    closedNetwork(output, workspace) ??
    withheldVariable(output, workspace) ??
    hiddenPath(output, workspace) ??
    declaredPackage(output, workspace)
  );
}

/** Throws if only the sandbox or the machine fails the command. Otherwise returns the tests that they do fail. */
export function refuseObstacles(workspace: Workspace, command: Command, run: TestRun): string[] {
  const { ending, output } = run.execution;
  const refuse = ({ cause, nextStep }: Obstacle): never => {
    throw new SetupError(`\`${showCommand(command)}\` ${cause}`, nextStep);
  };

  const failed = testsWith("failed", run).map(({ id, message }) => ({ id, obstacle: obstacleIn(message, workspace) }));
  const blocked = failed.filter(({ obstacle }) => obstacle);
  if (failed.length > blocked.length) return blocked.map(({ id }) => id);

  const errors = run.loadErrors.map(({ message }) => message).join("\n");
  const obstacle = blocked[0]?.obstacle ?? obstacleIn(errors || lastLines(output, 40), workspace);
  if (obstacle) refuse(obstacle);
  const program = MISSING_PROGRAM.exec(clip(lastLines(output, 3), MAX_LINE_LENGTH))?.[1];
  const isTypoInScript = /: (line )?\d+: /.test(output) && !/^(\/\S+\/)?(ba|da)?sh: /m.test(output);
  if (ending.kind === "exited" && [126, 127].includes(ending.status) && program && !isTypoInScript) {
    refuse({
      cause: `did not run: the command ${program} was not found, or is not executable.`,
      nextStep: "Check its spelling, install it, or activate the environment that has it.",
    });
  }
  return [];
}

function closedNetwork(output: string, workspace: Workspace): Obstacle | null {
  const { exceptions, sandbox } = workspace;
  const line = errorLines(output).findLast((text) => NETWORK_ERROR.test(text));
  if (!line || exceptions.network || sandbox.name === "none") return null;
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
  return `If it needs one, pass \`--allow-network\`.${otherwise}`;
}

function withheldVariable(output: string, workspace: Pick<Workspace, "withheldVariables">): Obstacle | null {
  const name = errorLines(output)
    .filter((line) => MISSING_VARIABLE.test(line))
    .flatMap((line) => line.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? [])
    .find((word) => workspace.withheldVariables.has(word));
  if (!name) return null;
  return {
    cause: `fails because the sandbox does not pass the variable ${name}.`,
    nextStep: `If the project's code may see it, pass \`--allow-env ${name}\`.`,
  };
}

function hiddenPath(output: string, workspace: Workspace): Obstacle | null {
  const { project, inventory, sandbox, exceptions, surroundings, dir } = workspace;
  const visible = [project.root, dir, ...SYSTEM_PATHS, ...surroundings.readOnly, ...exceptions.paths];
  const isHidden = (path: string): boolean =>
    path.startsWith("/") &&
    sandbox.name !== "none" &&
    existsSync(path) &&
    !visible.some((shown) => isWithin(shown, path) || isWithin(path, shown));
  const isSecret = (path: string): boolean =>
    inventory.secrets.some((secret) => [secret, `./${secret}`, `${project.root}/${secret}`].includes(path));
  const path = errorLines(output)
    .filter((line) => MISSING_PATH.test(line))
    .flatMap((line) => line.split(/[\s'"‘’:]+/))
    .find((word) => isSecret(word) || isHidden(word));
  if (!path) return null;
  const isDenied = isSecret(path) && workspace.isDenied?.(relative(project.root, resolve(project.root, path)), true);
  const step = isDenied ? "take it out of `deny-path`" : `pass \`--allow-path ${path}\``;
  return {
    cause: `fails because the sandbox hides ${path}.`,
    nextStep: `If the project's code may read it, ${step}.`,
  };
}

function declaredPackage(output: string, workspace: Pick<Workspace, "project" | "snapshot">): Obstacle | null {
  const missing = missingPackage(output, workspace);
  if (!missing?.isDeclared) return null;
  return {
    cause: `fails because the package ${missing.name} is not installed.`,
    nextStep: `darn installs nothing by itself: run \`${missing.installCommand}\`, then try again.`,
  };
}

/** Runners quote source and compared values, in which an error's name is only text. */
function errorLines(output: string): string[] {
  return output
    .split("\n")
    .filter(
      (line) =>
        line.length < MAX_LINE_LENGTH &&
        !/^\s*(>|[+-] |\d+ *\|)|^ {4}(?! *\[?(cause|code|\w*Error))|\bassert /.test(line),
    )
    .map((line) => line.replace(/^E\s/, "").trim());
}
