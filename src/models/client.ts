import { isDeepStrictEqual } from "node:util";
import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { SetupError } from "../core/errors.ts";
import type { Usage } from "../core/usage.ts";
import { setupErrorFor } from "./advice.ts";
import type { Effort } from "./effort.ts";
import { type Fault, faultOf } from "./faults.ts";
import type { AskOptions, Model, Price, Reply, Request } from "./model.ts";
import { costAt, listedCost } from "./price.ts";
import { callOptionsOf } from "./prompt.ts";
import type { Provider } from "./providers/index.ts";
import { dropsTools, LLAMA_CPP } from "./providers/llama-cpp.ts";
import type { Endpoint, Wire } from "./providers/wire.ts";
import { replyOf, reportedCost, tokensOf } from "./reply.ts";
import { firstForm, formAfter, type RequestForm } from "./request-form.ts";
import { Retries, type RetryTiming } from "./retry.ts";
import type { ToolFormat } from "./text-tools.ts";
import { NO_TOKENS, type Tokens } from "./tokens.ts";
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
  effort?: Effort;
  timing: RetryTiming;
};

/** A model behind any wire format. What it learns about its server holds for the rest of the run. */
export class ModelClient implements Model {
  readonly id: string;
  readonly address: string;
  private readonly endpoint: Endpoint;
  private readonly wires = new Map<boolean, Promise<Wire>>();
  private form: RequestForm;
  private window: number;
  private askedForWindow = false;
  private hasAnswered = false;
  private toolsAreDropped: Promise<boolean> | undefined;
  private silenceMs: number;

  constructor(private readonly settings: ClientSettings) {
    const { provider, address, window, toolFormat, effort = "auto", timing } = settings;
    this.id = `${address.provider}/${address.name}`;
    this.address = address.baseUrl;
    this.endpoint = { ...address, fetch: streamingFetch(() => this.silenceMs) };
    this.window = window ?? assumedWindow(this.id);
    this.form = firstForm(toolFormat === "text", effort, provider.prefersResponses?.(address) ?? false);
    this.silenceMs = timing.silenceMs;
  }

  async inputWindow(): Promise<number> {
    return this.window - replyReserve(this.id, this.window);
  }

  costOfInput(tokens: number): Promise<number | null> {
    return this.costOf({ ...NO_TOKENS, input: tokens }, null);
  }

  prepare(): Promise<unknown> {
    return Promise.all([this.wireFor(this.form), this.costOfInput(0)]);
  }

  private wireFor({ responses }: RequestForm): Promise<Wire> {
    const usesResponses = responses === "wanted";
    const wire = this.wires.get(usesResponses) ?? this.settings.provider.connect(this.endpoint, usesResponses);
    this.wires.set(usesResponses, wire);
    return wire;
  }

  async ask(request: Request, options: AskOptions): Promise<Reply> {
    const { provider, timing } = this.settings;
    const { login, baseUrl } = this.endpoint;
    const retries = new Retries(baseUrl, timing.firstWaitMs);
    const refused = new Map<string, Fault>();
    for (let hasRenewed = false; ; ) {
      const { window, form } = this;
      const wire = await this.wireFor(form);
      const outcome = await this.tryOnce(wire, form, request, options);
      if ("parts" in outcome) return this.replyTo(wire, request, outcome, options.signal);

      this.learnLimitsFrom(outcome);
      if (outcome.kind === "key" && login && !hasRenewed) {
        // A token may end early, and not every one says when it will.
        login.expire();
        hasRenewed = true;
        continue;
      }
      switch (outcome.kind) {
        case "passing":
        case "silence":
          await retries.waitAfter(outcome, options);
          continue;
        case "too-long":
          // It may have been only the room kept for the reply that did not fit.
          if (this.window < window && (await this.fits(request))) continue;
          return { kind: "too-long", window: outcome.window, usage: await this.usageOf(NO_TOKENS, null, 0) };
        case "content-refused":
          return { kind: "refused", detail: outcome.detail, usage: await this.usageOf(NO_TOKENS, null, 1) };
        default:
          refused.set(await this.keyOf(form, request), outcome);
          // Another conversation may have met the same refusal, and have changed the form already.
          if (this.form !== form || (await this.findsNewForm(refused, request, options))) continue;
          throw setupErrorFor(outcome, this.endpoint, provider);
      }
    }
  }

  /** Gives way to each refusal that is known, step by step, until that makes a request which was not refused. */
  private async findsNewForm(refused: Map<string, Fault>, request: Request, asking: AskOptions): Promise<boolean> {
    const server = { mayUseTextTools: this.settings.toolFormat === "auto", hasAnswered: this.hasAnswered };
    const passed: RequestForm[] = [];
    let [form, detail] = [this.form, ""];
    for (;;) {
      const fault = refused.get(await this.keyOf(form, request));
      if (!fault) break;
      passed.push(form);
      [form, detail] = [formAfter(form, fault, server), fault.detail];
      if (passed.some((earlier) => isDeepStrictEqual(earlier, form))) return false;
    }
    if (form.effort !== this.form.effort)
      asking.onRetry?.(
        `${this.id} refused the reasoning effort (${detail}). Going on with ${form.effort ?? "its own"}.`,
      );
    this.form = form;
    return true;
  }

  /** Equal for two forms that make the same request. */
  private async keyOf(form: RequestForm, request: Request): Promise<string> {
    const wire = await this.wireFor(form);
    return JSON.stringify([wire.client.provider, this.optionsOf(wire, form, request)]);
  }

  private optionsOf(wire: Wire, form: RequestForm, request: Request): LanguageModelV3CallOptions {
    const replyTokens = form.limitsOutput ? replyReserve(this.id, this.window) : undefined;
    return { ...callOptionsOf(request, this.id, wire, form), ...wire.optionsFor(form, replyTokens) };
  }

  private async tryOnce(wire: Wire, form: RequestForm, request: Request, asking: AskOptions): Promise<Turn | Fault> {
    const { signal, onStart, onText } = asking;
    const { key, login } = this.endpoint;
    const options = this.optionsOf(wire, form, request);
    const readsText = form.usesTextTools || (wire.leaksCalls && this.settings.toolFormat === "auto");
    try {
      await login?.ensure(signal);
      const { stream, response } = await wire.client.doStream({ ...options, abortSignal: signal });
      if (options.tools?.length && (await this.learnsThatToolsAreDropped(response?.headers?.server, signal))) {
        await stream.cancel();
        return this.tryOnce(wire, this.form, request, asking);
      }
      onStart?.();
      const turn = await readTurn(stream, onText);
      this.hasAnswered = true;
      return readsText ? withWrittenCalls(turn, request.tools) : turn;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SetupError) throw error;
      return faultOf(error, [...(key ? [key.value] : []), ...(login?.secrets ?? [])]);
    }
  }

  private async learnsThatToolsAreDropped(server: string | undefined, signal: AbortSignal): Promise<boolean> {
    if (server !== LLAMA_CPP || this.settings.toolFormat !== "auto") return false;
    this.toolsAreDropped ??= dropsTools(this.endpoint, signal);
    if (await this.toolsAreDropped) this.form = { ...this.form, usesTextTools: true };
    return this.toolsAreDropped;
  }

  private learnLimitsFrom({ kind, window }: Fault): void {
    if (kind === "too-long" && window !== null) this.window = Math.min(this.window, window);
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
    if (reported !== null || !provider.priceList) return reported;
    const listed = await listedCost(provider.priceList, address.name, tokens);
    return listed && listed * (address.priceFactor ?? 1);
  }
}
