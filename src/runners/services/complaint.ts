import { SERVICE_KINDS, type ServiceKind, USUAL_PORTS } from "../../core/service.ts";
import { escapeRegExp } from "../../core/text.ts";
import { PACKAGE_FOLDERS } from "../../workspace/file-kinds.ts";
import { kindWith, LOOPBACK } from "./signs.ts";

/** What an error tells of the server that its program looked for in vain. */
export type Complaint = {
  line: string;
  kind?: ServiceKind | undefined;
  port?: number | undefined;
  /** A name without dots, as containers have for each other. */
  host?: string | undefined;
  /** Of a server that is there. */
  lacks?: { user: string } | { database: string };
};

const NO_CONNECTION =
  /ECONNREFUSED|Connection ?refused|Connection to \S+ refused|Connect call failed|Cannot assign requested address|(can.?t|cannot|could ?n.t|unable to|failed to) (connect|reach)|\.s\.PGSQL\.\d+|\bAggregateError\b|MaxRetriesPerRequest/i;
const NO_NAME =
  /ENOTFOUND|EAI_AGAIN|UnknownHost|failure in name resolution|Name or service not known|nodename nor servname|(translate|resolve) host|dial tcp: lookup/i;
/** All that some clients tell a query of a connection that was never made. */
const CLOSED = /Connection (terminated|is closed)|client is closed|not queryable/i;
const HOST =
  /(?:host(?: name)? ["']|(?:ENOTFOUND|EAI_AGAIN|lookup|connecting to|UnknownHostException:|server at) [`"]?)([\w.-]+)/i;
const PORT = /(?:\bport |[\w\]]:|', |PGSQL\.)(\d{4,5})\b/;
const IN_PACKAGE = new RegExp(`(?:${PACKAGE_FOLDERS.map(escapeRegExp).join("|")})/\\S+`, "g");
const LACKS = /\b(role|database) "([^"]+)" does not exist/;

/** `lines` are the error lines of `text`, whose trace may show which client it was. */
export function complaintIn(lines: readonly string[], text: string): Complaint | null {
  for (const line of lines) {
    const [, what, name = ""] = LACKS.exec(line) ?? [];
    const lacks = what === "role" ? { user: name } : { database: name };
    if (what) return { line, kind: "postgres", lacks };
  }
  const told = lines.filter((line) => NO_CONNECTION.test(line) || NO_NAME.test(line));
  const line = told.findLast((each) => PORT.test(each)) ?? told.findLast((each) => HOST.test(each)) ?? told.at(-1);
  if (!line) return closedClientIn(lines, text);
  const named = HOST.exec(line)?.[1];
  const host = named && !LOOPBACK.includes(named) ? named : undefined;
  if (host?.includes(".") || /\b(?!127\.|0\.)\d+(\.\d+){3}\b/.test(line)) return null;
  const port = Number(PORT.exec(line)?.[1]) || undefined;
  const byPort = SERVICE_KINDS.find((kind) => USUAL_PORTS[kind] === port);
  // A test of a web client may well have a database in its trace.
  const kind = byPort ?? kindWith("mention", line) ?? (port ? undefined : kindWith("mention", lastFrames(text, line)));
  return { line, kind, port, host };
}

/** The project's own code may use such words too, so they count only in the trace of an installed client. */
function closedClientIn(lines: readonly string[], text: string): Complaint | null {
  const line = lines.findLast((each) => CLOSED.test(each));
  if (!line) return null;
  const packages = lastFrames(text, line).match(IN_PACKAGE) ?? [];
  const kind = kindWith("mention", packages.join(" "));
  return kind ? { line, kind } : null;
}

/** What stands next to the error. */
function lastFrames(text: string, line: string): string {
  const at = text.lastIndexOf(line);
  return text.slice(Math.max(0, at - 1500), at + 600);
}
