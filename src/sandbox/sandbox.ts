import type { Readable, Writable } from "node:stream";
import type { Command } from "../core/command.ts";
import type { Execution } from "../core/execution.ts";
import type { Editable } from "../languages/facts/toolchain.ts";

type SandboxName = "bwrap" | "docker" | "seatbelt" | "none";

/** What settings open to the commands of a project. */
export type SandboxExceptions = {
  variables: readonly string[];
  paths: readonly string[];
  network: boolean;
  /** Ports of this machine's loopback. */
  ports: readonly number[];
};

export const NO_EXCEPTIONS: SandboxExceptions = { variables: [], paths: [], network: false, ports: [] };

/** Whether two commands could meet on a port or in a database that outlives them. */
export function sharesState({ sandbox, exceptions }: { sandbox: Sandbox; exceptions: SandboxExceptions }): boolean {
  return sandbox.name === "none" || exceptions.network || exceptions.ports.length > 0;
}

/** What a command is to see. All paths are absolute. */
export type View = {
  /** The private copy, which appears at `root`. */
  copy: string;
  /** Given where `copy` is only the upper folder of an overlay. */
  layers?: Layers;
  root: string;
  /** Where the command starts, under `root`. */
  cwd: string;
  /** The folder that appears as /tmp. */
  scratch: string;
  /** A writable folder with one path inside and outside, for what darn and a command hand each other. */
  exchange: string;
  /** The user's ignored folders and data files, which appear in the copy but are never changed. */
  borrowed: readonly string[];
  /** Folders of darn's cache, which appear in the copy as borrowed ones do. */
  installed?: readonly { at: string; source: string }[];
  /** Folders that an installer fills, at their own paths. */
  writable?: readonly string[];
  /** Files and folders that appear at their own paths, read-only. */
  readOnly: readonly string[];
  /** Package caches. Tools need to write to them, so they are lent where the sandbox can do that. */
  caches: readonly string[];
  /** darn's own files, which are among `readOnly`. */
  probes: string;
  /** The project's editable installs. */
  editable: readonly Editable[];
  /** The paths that settings open. */
  allowed?: readonly string[];
  /** Secrets inside borrowed and read-only folders. */
  hidden: readonly string[];
  /** Empty files and folders that appear in the place of the user's. Only where the sandbox `keepsPaths`. */
  placeholders?: readonly { at: string; source: string }[] | undefined;
};

/** The folders under an overlay, lowest first, and an empty one beside its upper folder for the kernel's use. */
export type Layers = { below: readonly string[]; work: string };

/** What darn needs of a sandbox to keep a copy as the upper folder of an overlay. */
export type Overlays = {
  /** Makes `path`, in an upper folder, hide what lies below it. */
  markRemoved(path: string): void;
  /** Those of `paths` that an overlay of these folders does not show. */
  missingIn(layers: readonly string[], paths: readonly string[]): Promise<string[]>;
};

/** Standard input and output of a command that darn talks to. Only its standard error goes to the log. */
export type Channel = {
  toCommand: Readable;
  fromCommand: Writable;
  /** Kills the command. Unlike an abort, this is an ordinary ending. */
  hangUp: AbortSignal;
};

export type Launch = {
  command: Command;
  view: View;
  env: Readonly<Record<string, string>>;
  timeoutSeconds: number;
  logFile: string;
  signal: AbortSignal;
  /** Aborts when the copy is reset or closed. What a sandbox keeps between commands must go then. */
  untilReset: AbortSignal;
  channel?: Channel;
  /** Gives this one command the network, where the run has none. */
  network?: boolean;
  /** What the servers that start beside the command need: ports, names for the loopback, and empty folders. */
  servers?: { ports: readonly number[]; hosts: readonly string[]; folders: readonly string[]; refuseRoot: boolean };
  /** A command that still runs in this copy. Bubblewrap waits for it, if it could tamper with the mounts. */
  beside?: Promise<unknown>;
  /** Asked now and then. Stops the command by returning the number of seconds that some part of it has outrun. */
  overdue?: (printedBytes: number) => number | null;
};

export type Sandbox = {
  name: SandboxName;
  /** Whether the copy appears at the project's own path. */
  keepsPaths: boolean;
  /** Whether it can lend a folder and discard what is written to it. If not, ignored folders are copied. */
  borrows: boolean;
  /** Tries an overlay in a new folder. Null where its file system cannot hold one. */
  overlaysIn?(folder: string): Promise<Overlays | null>;
  /** Nothing that the command started is left when this settles. Rejects if `signal` aborts. */
  run(launch: Launch): Promise<Execution>;
  /** Where commands would find a program, for a sandbox that has other programs than this machine. */
  findProgram?(
    name: string,
    env: Launch["env"],
    place: Pick<View, "root" | "cwd">,
    onDisk?: (path: string) => string,
  ): string | null;
};
