import { lookup } from "node:dns/promises";
import { BlockList, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";

/** Where an installer asks to go. An IPv6 number has no brackets. */
export type Destination = { host: string; port: number };

/** Clouds serve a machine's own credentials here, so no setting opens it. */
const LINK_LOCAL = blockListOf(["169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "100.100.100.200/32"]);
const LOOPBACK = blockListOf(["127.0.0.0/8", "::1/128"]);
const NOT_PUBLIC = blockListOf([
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "224.0.0.0/3"],
  ...["::/96", "fc00::/7", "fec0::/10", "ff00::/8"],
]);

function blockListOf(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const [address = "", bits] of ranges.map((range) => range.split("/")))
    list.addSubnet(address, Number(bits), familyOf(address));
  return list;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

export function destinationOf({ hostname, port, protocol }: URL): Destination {
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || (protocol === "https:" ? 443 : 80)) };
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || LOOPBACK.check(host, familyOf(host));
}

/** Whether an installer may connect to this number. Only a registry may be on this machine or a private network. */
export function mayReach(address: string, isRegistry: boolean): boolean {
  const family = familyOf(address);
  if (LINK_LOCAL.check(address, family)) return false;
  const own = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  const ofThisMachine = blockListOf(own.map((each) => `${each.address}/${each.family === "IPv6" ? 128 : 32}`));
  return isRegistry || ![LOOPBACK, NOT_PUBLIC, ofThisMachine].some((list) => list.check(address, family));
}

/** The numbers that a name has. None if it is not known here. */
export async function addressesOf(host: string): Promise<{ address: string; family: number }[]> {
  return lookup(host, { all: true }).catch(() => []);
}
