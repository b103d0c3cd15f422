import type { Host } from "../../run/host.ts";
import type { Checkout, Clone } from "./clone.ts";
import { fillSubmodules } from "./submodules.ts";

/** Checks out a commit with its submodules, and returns the host for runs on it. */
export async function prepare(clone: Clone, checkout: Checkout, host: Host): Promise<Host> {
  const forRuns = checkout.isTrusted ? host : { ...host, hasUntrustedCode: true, withholdsRegistries: true };
  await clone.checkOut(checkout.commit);
  await fillSubmodules(clone, checkout, forRuns);
  return forRuns;
}
