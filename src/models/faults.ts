import type { IncomingHttpHeaders } from "node:http";
import stripAnsi from "strip-ansi";
import { MASK } from "../core/secrets/index.ts";
import { clip } from "../core/text.ts";
import { isSilence } from "../http/send.ts";
import { HttpError } from "./transport.ts";

type FaultKind =
  | "passing"
  | "silence"
  | "too-long"
  | "content-refused"
  | "tools-refused"
  | "output-limit-refused"
  | "order-refused"
  | "effort-refused"
  | "cache-refused"
  | "stale-thinking"
  | "responses-wanted"
  | "not-streamed"
  | "key"
  | "quota"
  | "not-found"
  | "redirect"
  | "certificate"
  | "bad-request";

export type Fault = {
  kind: FaultKind;
  /** The server's own words, fit to print. */
  detail: string;
  /** How long the server asked darn to wait. */
  waitMs: number | null;
  /** The limit that a "too long" named. */
  window: number | null;
};

/** `text` is all that the server said; `message` is the part meant for people. An error in a stream may have no status. */
type ErrorReply = { status: number | null; headers: IncomingHttpHeaders; text: string; message: string };

const MAX_TEXT_LENGTH = 4000;
const MAX_DETAIL_LENGTH = 400;

const anyOf = (...phrases: string[]): RegExp => new RegExp(phrases.join("|"), "i");

/** Services disagree on statuses, so their words come first. The first match wins. */
const BY_WORDS: [FaultKind, RegExp][] = [
  // The server could not read the model's own call. It quotes the call, in which any of the words below may stand.
  ["passing", anyOf("tool_use_failed", "error parsing tool call", "failed to parse tool call")],
  [
    "quota",
    anyOf(
      "insufficient[_ ](quota|credits|balance)",
      "credit balance is too low",
      "billing_(error|hard_limit|not_active)",
      "(spend|usage) limit",
      "(budget|key) limit exceeded",
      "exceeded_current_quota",
      "quotaId\\W{1,8}\\w{0,80}PerDay",
    ),
  ],
  ["not-found", anyOf("model identifier is invalid", "on-demand throughput")],
  ["key", anyOf("authentication_error", "invalid_api_key", "API_KEY_INVALID", "API key not valid")],
  [
    "too-long",
    anyOf(
      "(prompt|input) is too long",
      "context[_ ](length|window)[_ ]exceeded",
      "maximum (context|prompt) length",
      "exceeds? (the )?(available )?context",
      "exceeds the maximum number of tokens",
      "context length of only",
      "exceed context limit",
      "request[_ ]too[_ ]large",
      "reduce the length",
    ),
  ],
  [
    "stale-thinking",
    anyOf(
      "bound to a different conversation",
      "block_binding",
      "thinking-binding",
      "invalid \\W?signature\\W? in \\W?thinking",
    ),
  ],
  ["responses-wanted", anyOf("(use|only supported in) (the )?/?(v1/responses|Responses API)")],
  [
    "tools-refused",
    anyOf(
      "(does not|doesn't) support (tool|function)",
      "(tools?|function)( use| calling| calls)? (is |are )?(not |un)supported",
      "(unsupported|unknown|unrecognized)[\\w ]{0,30}:? \\W{0,2}tools\\b",
      "no endpoints found that support tool",
      "--jinja",
      "--enable-auto-tool-choice",
    ),
  ],
  ["order-refused", anyOf("roles must alternate", "Unexpected role \\W{1,3}user")],
  ["content-refused", anyOf("content_filter", "content_policy_violation", "invalid_prompt", "requires moderation")],
];

/** Too vague for a 429, where they may be about a rate. In a 400 they can only mean the window. */
const WINDOW_WORDS = anyOf(
  "context[_ ](length|window|size)",
  "model token limit",
  "prompt (token count|too long|exceeds)",
  "range of input length",
);
const WHOLE_REPLY = /"(choices|candidates|content|output)": ?\[\s*\{/;
/** What a request can do without, by the words in which a 400 names it. */
const REFUSED_PARTS: [FaultKind, RegExp][] = [
  ["output-limit-refused", /max_(completion_|output_|new_)?tokens|max(Output)?Tokens|maximum tokens you requested/],
  ["cache-refused", /cache_control|prompt caching/i],
  ["effort-refused", /effort|thinking|reasoning|output_config|encrypted content/i],
];
const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|EPROTO/;

const NAMED_WINDOW = [
  /> (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /(?:context|prompt) length (?:is|of)(?: only)? (\d+)/,
  /tokens allowed \((\d+)\)/,
  /"n_ctx": ?(\d+)/,
  /context size \((\d+)/,
  /limit of (\d+) tokens/,
  /with (\d+) maximum context/,
  /context length \((\d+) tokens/,
  /model token limit: (\d+)/,
  /token count of \d+ exceeds the limit of (\d+)/,
  /\(TPM\): Limit (\d+)/,
];

/** What went wrong with a request, from whatever was thrown or sent in place of a reply. */
export function faultOf(error: unknown, secrets: readonly string[]): Fault {
  const cause = rootCause(error);
  const reply = errorReplyOf(cause);
  const message = secrets.reduce((text, secret) => (secret ? text.replaceAll(secret, MASK) : text), reply.message);
  const words = stripAnsi(message).replace(/[\s\p{Cc}]+/gu, " ");
  const status = reply.status === null ? "" : `HTTP ${reply.status}: `;
  const window = NAMED_WINDOW.map((pattern) => pattern.exec(reply.text)?.[1]).find(Boolean);
  return {
    kind: isSilence(cause) ? "silence" : kindOf(reply),
    detail: clip(status + (words.trim().replace(/\.$/, "") || "no reason given"), MAX_DETAIL_LENGTH),
    waitMs: askedWait(reply),
    window: Number(window) || null,
  };
}

function kindOf({ status, headers, text }: ErrorReply): FaultKind {
  if (status === 200 && WHOLE_REPLY.test(text) && !/"error": ?\{/.test(text)) return "not-streamed";
  const named = BY_WORDS.find(([, words]) => words.test(text))?.[0];
  if (named) return named;
  if (status === null) return CERTIFICATE.test(text) ? "certificate" : "passing";
  if (status < 300) return headers["content-type"]?.includes("html") ? "not-found" : "passing";
  if (status < 400) return "redirect";
  if (status === 401 || status === 403) return "key";
  if (status === 402) return "quota";
  if ([404, 405, 501].includes(status)) return "not-found";
  if (status === 413) return "too-long";
  if (status >= 500 || [408, 409, 429].includes(status) || headers["x-should-retry"] === "true") return "passing";
  if (WINDOW_WORDS.test(text)) return "too-long";
  return REFUSED_PARTS.find(([, words]) => words.test(text))?.[0] ?? "bad-request";
}

/** The SDK wraps what the transport throws. */
function rootCause(error: unknown): unknown {
  // An error event of a shape that the SDK does not expect, as Bedrock's are, is kept as the value that it refused.
  const said: unknown = Object(error).value?.error;
  if (typeof said === "string") return { message: messageIn(said) };
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

function errorReplyOf(error: unknown): ErrorReply {
  if (error instanceof HttpError) {
    const { status, headers, body } = error;
    const message = status >= 300 && headers.location ? `moved to ${headers.location}` : messageIn(body);
    return { status, headers, text: body.slice(0, MAX_TEXT_LENGTH), message };
  }
  const fields: Record<string, unknown> = Object(error);
  const { message = "", code = "", type = "", responseBody = "", statusCode } = fields;
  const text = `${type} ${code} ${message} ${responseBody}`.slice(0, MAX_TEXT_LENGTH);
  const status = [code, statusCode].find((it): it is number => typeof it === "number" && it >= 400 && it < 600) ?? null;
  return { status, headers: {}, text, message: code === "ECONNRESET" ? "the connection broke" : `${message || code}` };
}

function messageIn(body: string): string {
  try {
    const [sent] = [JSON.parse(body)].flat();
    // OpenRouter's own message says only that the provider behind it failed.
    const relayed = sent.error?.metadata?.raw;
    if (typeof relayed === "string") return `${sent.error.message}: ${messageIn(relayed)}`;
    return (
      [sent.error?.message, sent.error, sent.message, sent.Message, sent.detail].find((it) => typeof it === "string") ??
      body
    );
  } catch {
    return /<title>([^<]{1,200})/i.exec(body)?.[1] ?? body;
  }
}

function askedWait({ headers, text }: ErrorReply): number | null {
  const after = headers["retry-after"] ?? "";
  const waits = [
    Number(headers["retry-after-ms"] || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay": ?"([\d.]+)s"/.exec(text)?.[1]) * 1000,
    // An error inside a stream has no headers.
    Number(/try again in ([\d.]+)s\b/.exec(text)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0) ?? null;
}
