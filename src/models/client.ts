import { SetupError } from "../core/errors.ts";
import type { Usage } from "../core/usage.ts";
import { setupErrorFor } from "./advice.ts";
import { type Fault, faultOf } from "./faults.ts";
import type { AskOptions, Model, Price, Reply, Request } from "./model.ts";
import { costAt, listedCost, NO_TOKENS, type Tokens } from "./price.ts";
import { alternating, callOptionsOf } from "./prompt.ts";
import type { Provider } from "./providers/index.ts";
import { dropsTools, LLAMA_CPP } from "./providers/llama-cpp.ts";
import type { Endpoint, Wire } from "./providers/wire.ts";
import { replyOf, reportedCost, tokensOf } from "./reply.ts";
import { Retries, type RetryTiming } from "./retry.ts";
import { inTextFormat, type ToolFormat } from "./text-tools.ts";
import { streamingFetch } from "./transport.ts";
import { readTurn, type Turn } from "./turn.ts";
import { assumedWindow, estimatedTokens, replyReserve } from "./window.ts";
import { withWrittenCalls } from "./written-calls.ts";

const MAX_SILENCE_MS = 3_600_000;

export type ClientSettings = {
  provider: Provider;
  address: Omit<Endpoint, "fetch">;
  price: Price | null;
  window: number | null;
  toolFormat: ToolFormat;
  timing: RetryTiming;
};

/** A model behind any wire format. What it learns about its server holds for the rest of the run. */
export class ModelClient implements Model {
  readonly id: string;
  readonly address: string;
  private readonly endpoint: Endpoint;
  private wire: Promise<Wire> | undefined;
  private window: number;
  private askedForWindow = false;
  private usesTextTools: boolean;
  private toolsAreDropped: Promise<boolean> | undefined;
  private limitsOutput = true;
  private alternates = false;
  private silenceMs: number;

  constructor(private readonly settings: ClientSettings) {
    const { address, window, toolFormat, timing } = settings;
    this.id = `${address.provider}/${address.name}`;
    this.address = address.baseUrl;
    this.endpoint = { ...address, fetch: streamingFetch(() => this.silenceMs) };
    this.window = window ?? assumedWindow(this.id);
    this.usesTextTools = toolFormat === "text";
    this.silenceMs = timing.silenceMs;
  }

  async inputWindow(): Promise<number> {
    return this.window - replyReserve(this.window);
  }

  costOfInput(tokens: number): Promise<number | null> {
    return this.costOf({ ...NO_TOKENS, input: tokens }, null);
  }

  prepare(): Promise<unknown> {
    return Promise.all([this.connect(), this.costOfInput(0)]);
  }

  private connect(): Promise<Wire> {
    this.wire ??= this.settings.provider.connect(this.endpoint);
    return this.wire;
  }

  async ask(request: Request, options: AskOptions): Promise<Reply> {
    const { provider, timing } = this.settings;
    const wire = await this.connect();
    const retries = new Retries(this.endpoint.baseUrl, timing.firstWaitMs);
    for (;;) {
      const sent = { window: this.window, form: this.form };
      const outcome = await this.tryOnce(wire, request, options);
      if ("parts" in outcome) return this.replyTo(wire, request, outcome, options.signal);

      this.learnFrom(outcome);
      switch (outcome.kind) {
        case "passing":
        case "silence":
          await retries.waitAfter(outcome, options);
          continue;
        case "too-long":
          // It may have been only the room kept for the reply that did not fit.
          if (this.window < sent.window && (await this.fits(request))) continue;
          return { kind: "too-long", window: outcome.window, usage: await this.usageOf(NO_TOKENS, null, 0) };
        case "content-refused":
          return { kind: "refused", detail: outcome.detail, usage: await this.usageOf(NO_TOKENS, null, 1) };
        default:
          if (this.form !== sent.form) continue;
          throw setupErrorFor(outcome, this.endpoint, provider);
      }
    }
  }

  /** What the server has taught darn about the form of a request. */
  private get form(): string {
    return [this.usesTextTools, this.limitsOutput, this.alternates].join();
  }

  private async tryOnce(wire: Wire, request: Request, asking: AskOptions): Promise<Turn | Fault> {
    const { signal, onStart, onText } = asking;
    const worded = this.usesTextTools ? inTextFormat(request) : request;
    const options = callOptionsOf(this.alternates ? alternating(worded) : worded, this.id, wire);
    const maxOutputTokens = this.limitsOutput ? replyReserve(this.window) : undefined;
    const readsText = this.usesTextTools || (wire.leaksCalls && this.settings.toolFormat === "auto");
    try {
      const { stream, response } = await wire.client.doStream({ ...options, maxOutputTokens, abortSignal: signal });
      if (options.tools?.length && (await this.learnsThatToolsAreDropped(response?.headers?.server, signal))) {
        await stream.cancel();
        return this.tryOnce(wire, request, asking);
      }
      onStart?.();
      const turn = await readTurn(stream, onText);
      return readsText ? withWrittenCalls(turn, request.tools) : turn;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SetupError) throw error;
      return faultOf(error, this.endpoint.key?.value);
    }
  }

  private async learnsThatToolsAreDropped(server: string | undefined, signal: AbortSignal): Promise<boolean> {
    if (server !== LLAMA_CPP || this.settings.toolFormat !== "auto") return false;
    this.toolsAreDropped ??= dropsTools(this.endpoint, signal);
    if (await this.toolsAreDropped) this.usesTextTools = true;
    return this.toolsAreDropped;
  }

  private learnFrom({ kind, window }: Fault): void {
    if (kind === "too-long" && window !== null) this.window = Math.min(this.window, window);
    if (kind === "tools-refused" && this.settings.toolFormat === "auto") this.usesTextTools = true;
    if (kind === "output-limit-refused") this.limitsOutput = false;
    if (kind === "order-refused") this.alternates = true;
    // The server may only be slow, as a local one is on a long prompt.
    if (kind === "silence" && this.silenceMs < MAX_SILENCE_MS) this.silenceMs *= 2;
  }

  private async replyTo(wire: Wire, request: Request, turn: Turn, signal: AbortSignal): Promise<Reply> {
    const usage = await this.usageOf(tokensOf(turn, request), reportedCost(turn), 1);
    if (wire.hiddenWindow && !this.askedForWindow) {
      this.askedForWindow = true;
      const window = await wire.hiddenWindow(signal);
      if (window !== null) this.window = Math.min(window, this.settings.window ?? window);
      if (window !== null && !(await this.fits(request))) return { kind: "too-long", window, usage };
    }
    return replyOf(turn, request, this.id, usage);
  }

  private async fits(request: Request): Promise<boolean> {
    return estimatedTokens(request) <= (await this.inputWindow());
  }

  private async usageOf(tokens: Tokens, reported: number | null, steps: number): Promise<Usage> {
    const costUsd = await this.costOf(tokens, reported);
    return { steps, inputTokens: tokens.input, cachedTokens: tokens.cacheRead, outputTokens: tokens.output, costUsd };
  }

  private async costOf(tokens: Tokens, reported: number | null): Promise<number | null> {
    const { price, provider, address } = this.settings;
    if (price) return costAt(price, tokens);
    return reported ?? (provider.isVendor ? listedCost(address.provider, address.name, tokens) : null);
  }
}
