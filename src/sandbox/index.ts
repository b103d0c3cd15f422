import { SetupError } from "../core/errors.ts";
import { probeBubblewrap } from "./bwrap/probe.ts";
import { probeDocker } from "./docker/probe.ts";
import { noSandbox } from "./none.ts";
import type { Probe } from "./probe.ts";
import type { Sandbox, SandboxExceptions } from "./sandbox.ts";
import { probeSeatbelt } from "./seatbelt/index.ts";

export const SANDBOX_CHOICES = ["auto", "bwrap", "docker", "seatbelt", "none"] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

export const NATIVE_SANDBOX = process.platform === "darwin" ? "seatbelt" : "bwrap";

const PROBERS = { bwrap: probeBubblewrap, docker: probeDocker, seatbelt: probeSeatbelt };

/** Whether a sandbox works here, and if not, what to do about it. `path` is a PATH, and `image` is for Docker. */
export async function probeSandbox(choice: SandboxChoice, path: string | undefined, image?: string): Promise<Probe> {
  if (choice === "none") return { works: true, open: () => noSandbox };
  return PROBERS[choice === "auto" ? NATIVE_SANDBOX : choice](path, image);
}

/** Never falls back by itself: `mayGoWithout` is told what is missing, and only a person can agree. */
export async function chooseSandbox(
  choice: SandboxChoice,
  exceptions: SandboxExceptions,
  path: string | undefined,
  mayGoWithout: (explanation: string) => Promise<boolean>,
  image?: string,
): Promise<Sandbox> {
  const probe = await probeSandbox(choice, path, image);
  if (probe.works) return probe.open(exceptions);
  if (choice === "auto" && (await mayGoWithout(`${probe.problem} ${probe.remedy}`))) return noSandbox;
  throw new SetupError(
    `There is no sandbox: ${probe.problem}`,
    `${probe.remedy} To run the project's code unconfined, pass \`--sandbox none\`.`,
  );
}
