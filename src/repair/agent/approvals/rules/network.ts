import { UNKNOWN } from "../../../../commands/wrappers.ts";
import { type ApprovalRule, operandsBeside, operandsOf, type ProgramCall } from "../concern.ts";
import { gitCall, isLocalRemote } from "./git.ts";

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){1,3}|0\.0\.0\.0|\[?::1\]?)$/i;
const HOST_NAME = /^[\w-]+(\.[\w-]+)+$/;
const CURL_FLAG_WITH_VALUE =
  /^(-[a-zA-Z]{0,6}[oHdFTAebcuwXmDK]|--(output|header|data|data-\w+|json|form|upload-file|referer|cookie|user|cacert|request|max-time|retry|connect-timeout|write-out))$/;
const WGET_FLAG_WITH_VALUE = /^(-[a-zA-Z]{0,6}[OoPUTt]|--(output-document|header|post-data|post-file))$/;
const HOST_FLAG_WITH_VALUE = /^-[cpiwWoFP]$/;

/** A sandbox has a loopback of its own, so a server that the command starts is ordinary work. */
export const network: ApprovalRule = (call, { isSandboxed }, all) => {
  // In a sandbox, a wrong guess that an unknown host is local costs only a failed command.
  const host = hostsOf(call, all).find((it) => (it.includes(UNKNOWN) ? !isSandboxed : !LOOPBACK.test(it)));
  return host ? { kind: "network", what: `reach ${host.includes(UNKNOWN) ? "the network" : host}` } : null;
};

function hostsOf(call: ProgramCall, all: readonly ProgramCall[]): string[] {
  const { program, args } = call;
  const git = gitCall(call);
  if (git) {
    const [remote] = git.operands;
    if (remote?.includes(":") && /^(clone|fetch|pull|ls-remote)$/.test(git.verb)) return hostIn(remote);
    return /^(fetch|pull|ls-remote)$/.test(git.verb) && !isLocalRemote(remote, all) ? ["a git remote"] : [];
  }
  if (program === "curl" || program === "wget") {
    return operandsBeside(program === "curl" ? CURL_FLAG_WITH_VALUE : WGET_FLAG_WITH_VALUE, args).flatMap((word) =>
      hostIn(word).filter((host) => word.includes("://") || HOST_NAME.test(host) || host.includes(UNKNOWN)),
    );
  }
  if (/^(ssh|s?ftp|telnet|nc|ncat|ping|dig|nslookup)$/.test(program)) {
    return hostIn(operandsBeside(HOST_FLAG_WITH_VALUE, args).find((word) => !/^\d+$/.test(word)) ?? "");
  }
  if (/^(scp|rsync)$/.test(program))
    return operandsOf(args).flatMap((word) => (/^[^/]+:/.test(word) ? hostIn(word) : []));
  if (/^(gh|glab)$/.test(program)) return operandsOf(args).length > 0 ? ["a forge"] : [];
  return program === "tee" ? (/^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(args[0] ?? "")?.slice(1) ?? []) : [];
}

/** The host in a URL, in `user@host:path` or in `host:port`. */
function hostIn(address: string): string[] {
  if (address.startsWith("file:")) return [];
  return /^(?:[\w+]+:\/\/)?(?:[^/@]*@)?(\[[^\]]*\]|::1$|[^/:?#]+)/.exec(address)?.slice(1) ?? [];
}
