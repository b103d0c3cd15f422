import type { View } from "../sandbox.ts";
import { MACOS_FOLDERS } from "../system.ts";

const SYSTEM_SECRETS = ["/Library/Keychains"];
const DEVICES = ["/dev/null", "/dev/zero", "/dev/dtracehelper", "/dev/stdout", "/dev/stderr"];

/** Looking up users and logging. The keychain, the pasteboard and launchd are not among them. */
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
];
const NETWORK_SERVICES = ["com.apple.SystemConfiguration.configd", "com.apple.trustd.agent", "com.apple.dnssd.service"];

const BASE = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm)",
  "(allow signal process-info* (target same-sandbox))",
  '(allow file-read* (literal "/"))',
];

/**
 * The rules for one command, of which a later one overrules an earlier. Seatbelt compares real paths, and the copy
 * stays where it is, so the user's own folder is closed apart from what `readable` names inside it.
 */
export function seatbeltProfile(
  view: View,
  readable: readonly string[],
  network: boolean,
  ports: readonly number[] = [],
  served: readonly number[] = [],
): string {
  const writable = [view.copy, view.scratch, view.exchange, ...(view.writable ?? [])];
  const isInProject = (path: string): boolean => path.startsWith(`${view.root}/`);
  const rules = [
    ...BASE,
    rule("allow mach-lookup", "global-name", [...SERVICES, ...(network ? NETWORK_SERVICES : [])]),
    rule("allow file-read*", "subpath", [...MACOS_FOLDERS, ...readable.filter((path) => !isInProject(path))]),
    rule("deny file-read-data", "subpath", [view.root, ...SYSTEM_SECRETS]),
    rule("allow file-read* file-read-data", "subpath", readable.filter(isInProject)),
    rule("allow file-read* file-read-data file-write*", "subpath", writable),
    rule("allow file-write-data file-ioctl", "literal", DEVICES),
    rule("allow file-write-data", "subpath", ["/dev/fd"]),
    rule("deny file-read-data", "subpath", view.hidden),
    // macOS has no private loopback, so without the network there are only sockets in the command's own folders.
    "(allow system-socket (socket-domain AF_UNIX))",
    network ? "(allow network* system-socket)" : rule("allow network-bind network-outbound", "subpath", writable),
    rule("allow network-outbound", "remote ip", [...ports, ...served].map(onLoopback)),
    rule("allow network-bind network-inbound", "local ip", served.map(onLoopback)),
    // PostgreSQL's processes meet there.
    served.length > 0 ? "(allow ipc-sysv-shm ipc-sysv-sem)" : "",
  ];
  return rules.filter(Boolean).join("\n");
}

function onLoopback(port: number): string {
  return `localhost:${port}`;
}

/** Nothing for no values, because a rule without a filter holds for everything. */
function rule(action: string, filter: string, values: readonly string[]): string {
  const filters = values.map((value) => `(${filter} "${value.replace(/["\\]/g, "\\$&")}")`);
  return filters.length === 0 ? "" : `(${action} ${filters.join(" ")})`;
}
