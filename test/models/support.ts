import { type ClientSettings, ModelClient } from "../../src/models/client.ts";
import { chooseModel, type ModelChoice } from "../../src/models/index.ts";
import type { AssistantMessage, Message, Model, Reply } from "../../src/models/model.ts";
import { PROVIDERS } from "../../src/models/providers/index.ts";
import type { ServerOptions } from "../support/model-server/server.ts";
import { modelServer, type Script } from "../support/model-server.ts";

export const KEY = "sk-test-0123456789abcdef";

const MODELS = {
  anthropic: { provider: "anthropic", name: "claude-sonnet-4-6", isUsersAddress: true },
  chat: { provider: "compatible", name: "local", isUsersAddress: true },
  gemini: { provider: "google", name: "gemini-3.8-flash", isUsersAddress: true },
  responses: { provider: "openai", name: "gpt-5.5", isUsersAddress: false },
  ollama: { provider: "ollama", name: "qwen3", isUsersAddress: true },
} as const;

export const WIRES = ["anthropic", "chat", "gemini", "responses"] as const;

export const TOOLS = [
  {
    name: "read_file",
    description: "Read a file.",
    inputSchema: {
      type: "object",
      properties: { path: { type: "string" }, from: { type: "integer" } },
      required: ["path"],
    },
  },
];

export const READ = { tool: "read_file", args: { path: "a.py" } };

export function choose(choice: Partial<ModelChoice>) {
  const confirm = () => Promise.reject(new Error("nobody should be asked"));
  const defaults = { spec: null, baseUrl: null, env: {}, projectEnv: {}, price: null, window: null };
  return chooseModel({ ...defaults, toolFormat: "auto", confirm, ...choice });
}

/** A conversation with the model that `--model spec` names, at a scripted server. */
export async function talkWith(
  spec: string,
  script: Script,
  choice: Partial<ModelChoice> = {},
  options: ServerOptions = {},
) {
  const server = await modelServer(script, options);
  return { server, talk: new Talk(await choose({ spec, baseUrl: server.baseUrl, ...choice })) };
}

/** A client for one wire format that waits only briefly, aimed at a scripted server. */
export async function scripted(
  wire: keyof typeof MODELS,
  script: Script,
  { server: options, ...settings }: Partial<ClientSettings> & { server?: ServerOptions } = {},
) {
  const server = await modelServer(script, { key: KEY, ...options });
  const model = new ModelClient({
    provider: PROVIDERS[MODELS[wire].provider],
    address: { ...MODELS[wire], baseUrl: server.baseUrl, key: { variable: "THE_KEY", value: KEY } },
    price: null,
    window: null,
    toolFormat: "auto",
    timing: { firstWaitMs: 1, silenceMs: 60_000 },
    ...settings,
  });
  return { server, model, talk: new Talk(model) };
}

/** The least of an agent loop: each step answers the last reply's calls and asks again. */
export class Talk {
  messages: Message[] = [{ role: "user", text: "Fix the bug." }];
  readonly notices: string[] = [];
  readonly texts: string[] = [];
  readonly stopper = new AbortController();

  constructor(public model: Model) {}

  async ask(): Promise<Reply> {
    const reply = await this.model.ask(
      { system: "You fix bugs.", tools: TOOLS, messages: this.messages },
      {
        signal: this.stopper.signal,
        onRetry: (notice) => this.notices.push(notice),
        onText: (text) => this.texts.push(text),
      },
    );
    if (reply.kind === "answer") this.record(reply.message);
    return reply;
  }

  async answer(): Promise<AssistantMessage> {
    const reply = await this.ask();
    if (reply.kind !== "answer") throw new Error(`expected an answer, not ${JSON.stringify(reply)}`);
    return reply.message;
  }

  private record(message: AssistantMessage) {
    const results = message.calls.map(({ id, name, input, fault }) => ({
      id,
      name,
      ok: !fault,
      output: fault ?? `ran ${JSON.stringify(input)}`,
    }));
    const next: Message = results.length > 0 ? { role: "tool", results } : { role: "user", text: "Go on." };
    // As a resumed run would have it.
    this.messages = JSON.parse(JSON.stringify([...this.messages, message, next]));
  }
}
