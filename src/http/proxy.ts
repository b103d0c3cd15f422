import type { Dispatcher } from "undici";
import { SetupError } from "../core/errors.ts";

/** `URL` has already brought every spelling of an IP number to one form. */
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

const agents = new Map<string, Dispatcher>();

/** What sends a request through `proxy`, or past it where NO_PROXY says so. */
export async function agentFor(proxy: string): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import("./undici.lazy.ts");
  // Many proxies allow a tunnel only to port 443, so plain HTTP is forwarded instead.
  const agent = agents.get(proxy) ?? new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false });
  agents.set(proxy, agent);
  return agent;
}

/** The proxy's own no, which another try would only repeat. */
export function proxyRefusalIn(error: unknown): SetupError | null {
  if (!(error instanceof Error)) return null;
  const status = /^Proxy (?:response|Authentication Required) \((40[357])\)/.exec(error.message)?.[1];
  if (!status) return proxyRefusalIn(error.cause);
  return new SetupError(
    `The proxy refused the connection (HTTP ${status}).`,
    "Check the address, user and password in HTTPS_PROXY or HTTP_PROXY, or list the host in NO_PROXY.",
  );
}

/** The address of the proxy that the environment names for a request, if any. */
export function proxyFor({ protocol, hostname }: URL): string | null {
  const lower = `${protocol.slice(0, -1)}_proxy`;
  const variable = [lower, lower.toUpperCase()].find((name) => process.env[name]?.trim());
  if (!variable || LOOPBACK.test(hostname)) return null;
  const text = process.env[variable]?.trim() ?? "";
  const address = text.includes("://") ? text : `http://${text}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  // The text is left out, since it may hold a password.
  throw new SetupError(`${variable} is no http or https address.`, "Write it as in http://proxy.example:3128.");
}
