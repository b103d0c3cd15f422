import { shellCommand } from "../../../src/core/command.ts";
import type { Service } from "../../../src/core/service.ts";
import { chooseSandbox, type SandboxChoice } from "../../../src/sandbox/index.ts";
import type { Sandbox, SandboxExceptions } from "../../../src/sandbox/sandbox.ts";
import { NO_EXCEPTIONS } from "../../../src/sandbox/sandbox.ts";
import type { CommandOptions } from "../../../src/workspace/copy.ts";
import { cleanEnvironment } from "../../support/environment.ts";
import { openWorkspace } from "../../support/workspace.ts";

type Setting = {
  exceptions?: Partial<SandboxExceptions>;
  env?: Record<string, string>;
  programs?: string[];
  projectPrograms?: string[];
  services?: Service[];
};

/** A sandbox under test. */
export class Subject {
  constructor(
    readonly choice: SandboxChoice,
    readonly image = "",
    private readonly make = (exceptions: SandboxExceptions): Promise<Sandbox> =>
      chooseSandbox(choice, exceptions, process.env.PATH, async () => false, image),
  ) {}

  /** A copy of `folder` in this sandbox, and a way to run shell lines in it. */
  async open(folder: string, { env, programs = [], ...setting }: Setting = {}) {
    const exceptions = { ...NO_EXCEPTIONS, ...setting.exceptions };
    const hostEnvironment = { ...cleanEnvironment(), ...env };
    const workspace = await openWorkspace(folder, {
      sandbox: await this.make(exceptions),
      exceptions,
      hostEnvironment,
      programs,
      projectPrograms: setting.projectPrograms,
      services: setting.services,
    });
    const copy = workspace.newCopy();
    const sh = (line: string, options: Partial<CommandOptions> = {}) =>
      copy.run(shellCommand(line), { timeoutSeconds: 200, ...options });
    return { workspace, copy, sh, says: async (line: string) => (await sh(line)).output };
  }
}
