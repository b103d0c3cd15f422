import { rmSync } from "node:fs";
import type { Command } from "../core/command.ts";
import type { Execution } from "../core/execution.ts";
import { destinationOf, isLoopback } from "../http/destinations.ts";
import { type InstallerProxy, startProxy } from "../http/forward-proxy.ts";
import type { Environment } from "../languages/facts/toolchain.ts";
import { NO_EXCEPTIONS, type Sandbox, type SandboxExceptions } from "../sandbox/sandbox.ts";
import type { Copy } from "../workspace/copy.ts";
import { withoutIgnored } from "../workspace/installed.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withoutCredentials } from "./credentials.ts";
import type { RegistryAccess } from "./registries.ts";

export type OnlineRequest = {
  workspace: Workspace;
  /** Opens the run's kind of sandbox once more. */
  openSandbox(exceptions: SandboxExceptions): Promise<Sandbox>;
  /** The user's. */
  env: NodeJS.ProcessEnv;
};

export type OnlineCopy = {
  copy: Copy;
  proxy: InstallerProxy;
  /** Its output holds no credential, and it leaves no log. */
  run(command: Command, timeoutSeconds: number, env?: Environment): Promise<Execution>;
};

const FIRST_FREE_PORT = 1024;

/** Lends a copy, as of a fresh clone, whose commands reach registries and the public network through darn's proxy. */
export async function withOnlineCopy<Value>(
  { workspace, openSandbox, env }: OnlineRequest,
  { access, writable = [] }: { access: RegistryAccess; writable?: readonly string[] },
  use: (online: OnlineCopy) => Promise<Value>,
): Promise<Value> {
  const proxy = await startProxy(access.registries, env);
  try {
    // Some clients never take a proxy to the loopback.
    const direct = access.registries
      .map(destinationOf)
      .filter(({ host, port }) => isLoopback(host) && port >= FIRST_FREE_PORT);
    const opened = access.withCredentials ? workspace.exceptions : NO_EXCEPTIONS;
    const isGiven = (name: string): boolean => access.withCredentials || !workspace.exceptions.variables.includes(name);
    const exceptions: SandboxExceptions = {
      variables: opened.variables,
      paths: [...opened.paths, ...access.paths, ...access.files.map(({ path }) => path)],
      network: opened.network,
      ports: [...new Set([Number(proxy.url.port), ...direct.map(({ port }) => port)])],
    };
    const base = withoutIgnored(workspace, () => true);
    const copy = workspace
      .withBase({
        ...base,
        exceptions,
        environment: Object.fromEntries(Object.entries(base.environment).filter(([name]) => isGiven(name))),
        sandbox: await openSandbox(exceptions),
        surroundings: { ...base.surroundings, caches: [], editable: [], writable },
        mask: (text) => base.mask(withoutCredentials(Buffer.from(text), access.credentials)?.toString() ?? text),
      })
      .newCopy();
    const proxies = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"].map((name) => [name, proxy.url.origin]);
    const variables = { ...access.variables, ...Object.fromEntries(proxies) };
    const run: OnlineCopy["run"] = async (command, timeoutSeconds, own) => {
      const execution = await copy.run(command, { timeoutSeconds, env: { ...variables, ...own }, services: "none" });
      rmSync(execution.logFile, { force: true });
      return execution;
    };
    return await use({ copy, proxy, run });
  } finally {
    proxy.close();
  }
}
