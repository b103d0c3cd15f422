import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { oneAtATime } from "../../core/async.ts";
import { type Command, quoteWord } from "../../core/command.ts";
import { MissingPackages, SetupError } from "../../core/errors.ts";
import { describeEnding, type Execution } from "../../core/execution.ts";
import { describeService, portOf, type Service } from "../../core/service.ts";
import { type Accompanied, runAccompanied } from "../../sandbox/companion.ts";
import type { Launch, Sandbox, SandboxExceptions } from "../../sandbox/sandbox.ts";
import { readState, withTemporaryFolder } from "../files.ts";
import { accountOf, SOCKET_FOLDERS, variablesOf } from "./recipes.ts";

/** For a server to accept connections, and again for its `prepare`. */
const STEP_SECONDS = 60;
const MAX_NOTE_BYTES = 65_536;
const LACKS_PACKAGE = /no module named|cannot (find (module|package)|load such file)|status 127\b/i;

/** Where a command runs. */
type Enclosure = { sandbox: Sandbox; exceptions: SandboxExceptions; environment: Launch["env"] };

/** This machine has each port once, however many runs this process has. */
const inTurn = oneAtATime();

/** The services of a run. Each command gets its own, which start empty and end with it. */
export class Services {
  readonly variables: Readonly<Record<string, string>>;
  private readonly templates = new Map<Service, Promise<string>>();

  /** What they need from one command to the next is kept in `dir`, until `closed`. */
  constructor(
    readonly list: readonly Service[],
    private readonly dir: string,
    private readonly closed: AbortSignal,
  ) {
    this.variables = variablesOf(list);
  }

  async run(enclosure: Enclosure, launch: Launch): Promise<Accompanied> {
    const { sandbox, exceptions } = enclosure;
    const templates = await Promise.all(this.list.map((service) => this.templateOf(service, enclosure, launch)));
    const isPrivate = ["bwrap", "docker"].includes(sandbox.name) && !exceptions.network && !launch.network;
    const run = (): Promise<Accompanied> => this.runBeside(sandbox, launch, templates, isPrivate);
    return isPrivate ? run() : inTurn(run);
  }

  private runBeside(
    sandbox: Sandbox,
    launch: Launch,
    templates: (string | null)[],
    isPrivate: boolean,
  ): Promise<Accompanied> {
    const { view, env, command } = launch;
    const needs = needsOf(this.list);
    // They are a project's text. Given to the program that builds the sandbox, they could take it over.
    const variables = Object.entries(this.variables).filter(([name]) => !(name in env));
    const socketFolders = isPrivate ? ["/tmp", ...(sandbox.name === "bwrap" ? needs.folders : [])] : [];
    const services = this.list.map((service, index) => {
      const { kind, start, prepare, password } = service;
      const [label, port, template] = [describeService(service), portOf(service), templates[index]];
      return { label, port, template, kind, start, prepare, password };
    });
    return withTemporaryFolder(join(view.exchange, ".services-"), async (folder) => {
      const root = sandbox.keepsPaths ? view.root : view.copy;
      const plan = { services, folder, root, variables, socketFolders, isPrivate, seconds: STEP_SECONDS };
      const { execution, hasStarted } = await runAccompanied(
        sandbox,
        {
          ...launch,
          command: withVariables(variables, command),
          view: { ...view, readOnly: [...view.readOnly, ...templates.filter((template) => template !== null)] },
          servers: needs,
        },
        { script: "services.cjs", plan, startSeconds: (2 * services.length + 1) * STEP_SECONDS },
      );
      if (!hasStarted) return { execution: asFailure(execution), hasStarted };
      const note = readState(join(folder, "ended"), MAX_NOTE_BYTES);
      const output = execution.output + (note && note.kind !== "symlink" ? note.bytes.toString() : "");
      return { execution: { ...execution, output }, hasStarted };
    });
  }

  /** The data folder of a new PostgreSQL server, made once: copying it takes a fraction of the time. */
  private templateOf(service: Service, enclosure: Enclosure, launch: Launch): Promise<string> | null {
    if (service.kind !== "postgres") return null;
    const template = this.templates.get(service) ?? this.makeTemplate(service, enclosure, launch);
    this.templates.set(service, template);
    return template;
  }

  /** It sees no copy of the project, so no patch has a say in what later commands start from. */
  private async makeTemplate(service: Service, { sandbox, environment }: Enclosure, launch: Launch): Promise<string> {
    const home = mkdtempSync(join(this.dir, "service-"));
    const [copy, scratch, exchange] = [join(home, "empty"), join(home, "tmp"), join(home, "template")];
    for (const folder of [copy, scratch, exchange]) mkdirSync(folder);
    const { execution, hasStarted } = await runAccompanied(
      sandbox,
      {
        command: ["true"],
        view: { ...launch.view, copy, scratch, exchange, cwd: launch.view.root },
        env: environment,
        timeoutSeconds: STEP_SECONDS,
        logFile: join(home, "log"),
        signal: this.closed,
        untilReset: AbortSignal.abort(),
        servers: needsOf([service]),
      },
      {
        script: "postgres-template.cjs",
        plan: { folder: exchange, ...accountOf(service) },
        startSeconds: STEP_SECONDS,
      },
    );
    if (!hasStarted) throw didNotStart(asFailure(execution));
    return exchange;
  }
}

/** For services that do not start on the project as it is. */
export function didNotStart({ output }: Execution): SetupError {
  const Refusal = LACKS_PACKAGE.test(output) ? MissingPackages : SetupError;
  return new Refusal(`${output.trim()}\n`, "Mend that, or the `[[service]]` in darn.toml; `darn doctor` tries it.");
}

function needsOf(services: readonly Service[]): NonNullable<Launch["servers"]> {
  const hasPostgres = services.some(({ kind }) => kind === "postgres");
  return {
    ports: services.map(portOf),
    hosts: services.flatMap(({ host }) => host ?? []),
    folders: hasPostgres ? SOCKET_FOLDERS : [],
    refuseRoot: hasPostgres,
  };
}

function withVariables(variables: readonly [string, string][], command: Command): Command {
  const exports = variables.map(([name, value]) => `export ${name}=${quoteWord(value)}; `);
  return ["/bin/sh", "-c", `${exports.join("")}exec "$@"`, "sh", ...command];
}

/** A start that was stopped is no endless loop in the command. */
function asFailure(execution: Execution): Execution {
  const { ending, output } = execution;
  if (ending.kind === "exited") return execution;
  const said = `${output}The start of the services ${describeEnding(ending)}.`;
  return { ...execution, ending: { kind: "exited", status: 1 }, output: said };
}
