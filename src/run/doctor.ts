import { MissingPackages, messageOf, SetupError } from "../core/errors.ts";
import { describeService } from "../core/service.ts";
import { PROVIDER_NAMES, PROVIDERS } from "../models/providers/index.ts";
import { describeUnprovided, unprovided } from "../runners/services/advice.ts";
import { declaredServices } from "../runners/services/declared.ts";
import { findProgram } from "../sandbox/find-program.ts";
import { chooseSandbox } from "../sandbox/index.ts";
import { NO_EXCEPTIONS } from "../sandbox/sandbox.ts";
import { RUNTIMES } from "../sandbox/toolchains.ts";
import { gitLine } from "../workspace/git.ts";
import { type Context, loadRunSetup, type RunSetup, withContext } from "./context.ts";
import { describeLeftover, Home } from "./home.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal.ts";
import { chooseModels } from "./models.ts";
import { newRunId } from "./recorded.ts";
import { selfTest } from "./self-test.ts";
import type { Settings } from "./settings/schema.ts";
import { withPackages } from "./setup.ts";
import { suiteFor } from "./stages/reproduce.ts";
import { startSuite } from "./start-suite.ts";

/** One thing that darn needs or can use. Where it is missing, `detail` says how to get it. */
export type SetupCheck = { name: string; ok: boolean; isRequired: boolean; detail: string };

/** Looks at this machine and project. It asks no model, and runs the project's code only in the sandbox. */
export async function checkSetup(folder: string, settings: Settings, terminal: Host): Promise<SetupCheck[]> {
  const host: Host = { env: terminal.env, signal: terminal.signal, emit: terminal.emit, confirm: async () => false };
  const loading = loadRunSetup({ folder, settings }, host);
  const setup = await loading.catch(() => null);
  const checks = [
    check("node", true, async () => process.version),
    check("git", true, () => gitLine(["--version"], { cwd: "/" })),
    check("sandbox", true, () => describeSandbox(setup?.settings ?? settings, host)),
    check("journal", true, () => withJournal(host, async () => new Home(host.env).journalFile)),
    check("clean-up", false, async () => describeCleanUp(new Home(host.env))),
    check("project", true, async () => (await loading).project.root),
    ...(setup ? [check("model", false, () => describeModel(setup, host)), checkSuite(setup, host)] : []),
    check(
      "languages",
      false,
      async () => RUNTIMES.filter((name) => findProgram(name, host.env.PATH, "/")).join(", ") || "none on PATH",
    ),
  ];
  return (await Promise.all(checks)).flat();
}

async function check(name: string, isRequired: boolean, describe: () => Promise<string>): Promise<SetupCheck> {
  try {
    return { name, ok: true, isRequired, detail: await describe() };
  } catch (error) {
    return { name, ok: false, isRequired, detail: messageOf(error) };
  }
}

function describeCleanUp(home: Home): string {
  const left = home.removeAbandonedWork();
  if (left.length > 0) throw new Error(left.map(describeLeftover).join(" "));
  return "no workspace of an ended run is left";
}

async function describeSandbox({ sandbox = "auto", image }: Settings, host: Host): Promise<string> {
  const chosen = await chooseSandbox(sandbox, NO_EXCEPTIONS, host.env.PATH, host.confirm, image);
  const { name } = chosen;
  if (name === "none") return "none, as the settings ask: commands run unconfined";
  // An image need not hold the self-test's programs.
  if (name === "docker") return "docker (it was started, and works)";
  return `${name} (self-test: ${await selfTest(chosen, new Home(host.env).newWorkDir(newRunId(), name), host)})`;
}

async function describeModel(setup: RunSetup, host: Host): Promise<string> {
  const models = await chooseModels(setup, host);
  if (models.length > 0)
    return `${models.map(({ id, address }) => `${id} at ${address}`).join(", then ")} (not contacted)`;
  const keys = PROVIDER_NAMES.flatMap((name) =>
    PROVIDERS[name].isVendor ? PROVIDERS[name].keyVariables.slice(0, 1) : [],
  );
  throw new SetupError(
    "None, so darn repairs by search alone.",
    `For a model, set ${keys.join(" or ")}, or pass --model ollama/NAME.`,
  );
}

/** A project may have no suite. One that it has must be able to run. */
async function checkSuite(setup: RunSetup, host: Host): Promise<SetupCheck[]> {
  // Unless the project turns out to have none.
  let hasSuite = true;
  let services: SetupCheck[] = [];
  async function describe(context: Context): Promise<string> {
    services = await checkServices(context);
    const suite = await suiteFor(context, null);
    hasSuite = suite !== null;
    if (suite) return startSuite(context.workspace, suite, setup.settings.commandTimeout);
    throw new MissingPackages(
      "No test suite was found, so regressions cannot be checked.",
      "If there is one, name it with --suite.",
    );
  }
  const checked = await check("suite", false, () =>
    withContext(setup, { id: newRunId(), host, command: undefined }, (context) =>
      withPackages(context, null, describe),
    ),
  );
  return [...services, { ...checked, isRequired: hasSuite }];
}

/** Starts the services of the settings, and says which others the project's own files start. */
async function checkServices({ workspace }: Context): Promise<SetupCheck[]> {
  const { services, exceptions, snapshot } = workspace;
  const start = async (): Promise<string> => {
    await workspace.tryServices();
    return `${services.list.map(describeService).join(", ")} (started)`;
  };
  const declared = (await declaredServices(snapshot)).filter(({ port }) => !exceptions.ports.includes(port));
  const missing = unprovided(declared, services.list);
  return [
    ...(services.list.length > 0 ? [await check("services", true, start)] : []),
    ...(missing.length > 0
      ? [{ name: "services", ok: false, isRequired: false, detail: describeUnprovided(missing) }]
      : []),
  ];
}
