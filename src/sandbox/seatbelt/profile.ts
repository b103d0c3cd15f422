import type { View } from "../sandbox.ts";
import { MACOS_FOLDERS } from "../system.ts";
import { homeOf } from "./home.ts";

const SYSTEM_SECRETS = ["/Library/Keychains"];
const DEVICES = ["/dev/null", "/dev/zero", "/dev/dtracehelper", "/dev/stdout", "/dev/stderr"];

/**
 * Looking up users and logging. The keychain, the pasteboard and launchd are not among them. Nor are `dirhelper` and
 * `membership`: with either, `mktemp` and Java would choose the folder in /var/folders that all the user's programs
 * share, and without them macOS answers with TMPDIR.
 */
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
];
const NETWORK_SERVICES = ["com.apple.SystemConfiguration.configd", "com.apple.trustd.agent", "com.apple.dnssd.service"];

/** By name, because others hold the variables of the user's processes, and so darn's keys. */
const SYSCTLS = [
  ...["argmax", "hostname", "maxfiles", "maxfilesperproc", "maxproc", "ngroups", "boottime", "secure_kernel"],
  ...["osproductversion", "osrelease", "ostype", "osvariant_status", "osversion", "version", "usrstack64"],
  ...["tcsm_available", "tcsm_enable"],
].map((name) => `kern.${name}`);
const SYSCTL_GROUPS = [
  "hw.",
  "machdep.cpu.",
  "vm.loadavg",
  "sysctl.proc_",
  "kern.proc.pid.",
  "kern.proc.pgrp.",
  "net.routetable.",
];
const TERMINALS = '(regex #"^/dev/ttys[0-9]+")';

/** A command may make terminals, and use only those: on the user's own it could read what they type. */
const PSEUDO_TERMINALS = [
  "(allow pseudo-tty)",
  '(allow file-read* file-write-data file-ioctl (literal "/dev/ptmx"))',
  `(deny file-read-data ${TERMINALS})`,
  `(allow file-read-data file-write* file-write-data file-ioctl (require-all ${TERMINALS} (extension "com.apple.sandbox.pty")))`,
];

const BASE = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork file-read-metadata ipc-posix-sem ipc-posix-shm)",
  rule("allow sysctl-read", "sysctl-name", SYSCTLS),
  rule("allow sysctl-read", "sysctl-name-prefix", SYSCTL_GROUPS),
  // Runtimes ask about the processor through these, which count as writes.
  rule("allow sysctl-write", "sysctl-name", ["kern.grade_cputype", "kern.tcsm_enable"]),
  rule("allow iokit-open", "iokit-registry-entry-class", ["RootDomainUserClient"]),
  // The default does not cover it.
  "(deny process-info*)",
  "(allow process-info* (target self))",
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
  const writable = [view.copy, view.scratch, view.exchange, homeOf(view), ...(view.writable ?? [])];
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
    ...PSEUDO_TERMINALS,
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
