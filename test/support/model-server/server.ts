import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { gemini } from "./gemini.ts";
import { responses } from "./responses.ts";
import { checkConversation, parsedBody } from "./rules.ts";
import type {
  Answer,
  Conversation,
  ModelRequest,
  Outgoing,
  Part,
  Script,
  Step,
  Stop,
  Wire,
  WireName,
} from "./script.ts";

export type ServerOptions = {
  /** Answers the reviewers, who otherwise let every patch stand. */
  reviewer?: Script;
  /** Requests without this key get a 401. By default none is needed. */
  key?: string;
  /** Longer requests are refused in the service's own words. A token is four characters. */
  window?: number;
  /** Requests that offer tools are refused, as by a server without tool calling. */
  refusesTools?: boolean;
  /** A user's turn must follow the model's, as at Mistral. */
  alternates?: boolean;
  /** A format that this server does not have. */
  lacks?: WireName;
  /** The `Server` header. */
  name?: string;
  /** JSON to serve at other paths. */
  routes?: Record<string, unknown>;
};

export type ModelServer = {
  baseUrl: string;
  /** The requests that reached the script. */
  requests: ModelRequest[];
  /** Those of reviewers, which are counted apart. */
  reviews: ModelRequest[];
  /** What was wrong with each request that a real service would refuse as malformed. */
  violations: string[];
  close(): void;
};

const WIRES: Wire<never>[] = [anthropic, chat, gemini, responses];
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};
const HALF_A_REPLY: Part[] = [{ text: "This reply never ends." }];

/** A strict, scripted model service on loopback that speaks all of darn's wire formats. */
export async function startModelServer(script: Script, options: ServerOptions = {}): Promise<ModelServer> {
  const repairer = { steps: stepsOf(script), requests: [] as ModelRequest[] };
  const reviewer = { steps: stepsOf(options.reviewer ?? letStand), requests: [] as ModelRequest[] };
  const violations: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const at = performance.now();
    const [path = ""] = (incoming.url ?? "").split("?");
    if (options.name) response.setHeader("server", options.name);
    if (options.routes?.[path]) return response.end(JSON.stringify(options.routes[path]));
    const wire = WIRES.find(({ name, route }) => name !== options.lacks && route.test(path));
    if (!wire) return refuse(response, { status: 404, message: `no route ${path}` });
    const raw = await text(incoming).catch(() => null);
    if (raw === null) return response.destroy();

    const body = parsedBody(raw);
    const conversation = wire.read(body as never);
    checkConversation(conversation);
    const { steps, requests } = raw.includes("let_stand") ? reviewer : repairer;
    const { headers } = incoming;
    const request = {
      ...conversation,
      ...textsOf(conversation),
      wire: wire.name,
      index: requests.length,
      at,
      headers,
      raw,
      body,
    };
    const refusal = refusalOf(request, wire, options);
    if (refusal) return refuse(response, refusal);

    requests.push(request);
    const step = steps[Math.min(request.index, steps.length - 1)] ?? [];
    const answer = typeof step === "function" ? await step(request) : step;
    const complete = (parts: Part[], stop: Stop | null): Outgoing =>
      outgoing(parts, stop, request, requests[request.index - 1]);
    if (!body.stream && wire.whole && "tool" in answer) {
      return response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify(wire.whole(complete([answer], null))));
    }
    return respond(response, wire, answer, complete);
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error: Error) => {
      violations.push(error.message);
      refuse(response, { status: 400, message: error.message });
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    baseUrl,
    requests: repairer.requests,
    reviews: reviewer.requests,
    violations,
    close: () => server.close().closeAllConnections(),
  };
}

function stepsOf(script: Script): Step[] {
  return Array.isArray(script) ? script : [script];
}

/** A server without tool calling is told of the tools in the system prompt. */
function letStand({ tools }: ModelRequest): Answer {
  const args = { reason: "Scripted." };
  return tools.length > 0
    ? { tool: "let_stand", args }
    : { text: `<tool_call>${JSON.stringify({ name: "let_stand", arguments: args })}</tool_call>` };
}

type Refusal = Extract<Answer, { status: number }>;

function refusalOf(
  request: ModelRequest,
  wire: Wire<never>,
  { key, window, refusesTools, alternates }: ServerOptions,
): Refusal | null {
  const sentKey = wire.keyIn(request.headers);
  if (key && sentKey !== key) return { status: 401, message: `Incorrect API key provided: ${sentKey}` };
  if (refusesTools && request.tools.length > 0) return { status: 400, message: "this model does not support tools" };
  const before = request.messages.find(({ role }, at, all) => role !== "assistant" && all[at + 1]?.role === "user");
  if (alternates && before) return { status: 400, message: `Unexpected role 'user' after role '${before.role}'` };
  const tokens = tokensIn(promptOf(request));
  return window && tokens > window ? { status: 400, message: wire.tooLong(tokens, window) } : null;
}

function refuse(
  response: ServerResponse,
  { status, message = "scripted failure", code, headers, body }: Refusal,
): void {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(body ?? JSON.stringify({ type: "error", error: { type, message, code } }));
}

function respond(
  response: ServerResponse,
  wire: Wire<never>,
  answer: Answer,
  complete: (parts: Part[], stop: Stop | null) => Outgoing,
): unknown {
  if ("status" in answer) return refuse(response, answer);
  response.writeHead(200, { "content-type": "text/event-stream" });
  const events = (parts: Part[], stop: Stop | null = null): string[] => wire.events(complete(parts, stop));
  const half = (): string => events(HALF_A_REPLY).slice(0, -2).join("");
  if ("raw" in answer) return response.end(answer.raw);
  if ("cut" in answer) return response.write(half(), () => response.destroy());
  if ("stall" in answer) return response.write(half());
  if ("unterminated" in answer) return response.end(half());
  if ("streamError" in answer) return response.end(half() + wire.errorEvent(answer.streamError));
  return response.end(("parts" in answer ? events(answer.parts, answer.stop) : events([answer].flat())).join(""));
}

function outgoing(
  parts: Part[],
  stop: Stop | null,
  request: ModelRequest,
  previous: ModelRequest | undefined,
): Outgoing {
  const prompt = promptOf(request);
  const earlier = previous ? promptOf(previous) : "";
  const isCached =
    prompt.startsWith(earlier) && (request.wire !== "anthropic" || previous?.raw.includes('"cache_control"'));
  return {
    parts: parts.map((part, at) => ("tool" in part ? { id: `call_${request.index}_${at}`, args: {}, ...part } : part)),
    stop,
    tokens: {
      input: tokensIn(prompt),
      cached: isCached ? tokensIn(earlier) : 0,
      output: tokensIn(JSON.stringify(parts)),
    },
  };
}

function promptOf({ tools, system, messages }: Conversation): string {
  return [tools, system, ...messages].map((piece) => JSON.stringify(piece)).join("");
}

function tokensIn(content: string): number {
  return Math.ceil(content.length / 4);
}

function textsOf({ system, messages }: Conversation): Pick<ModelRequest, "results" | "latest" | "text"> {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    results: fresh.filter(({ role }) => role === "tool").map((turn) => turn.text),
    latest: fresh.map((turn) => turn.text).join("\n"),
    text: [system, ...messages.map((turn) => turn.text)].join("\n"),
  };
}
