import type { LanguageModelV3, LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ModelAccount } from "../account.ts";
import type { RequestForm } from "../request-form.ts";

/** One model at one address. */
export type Endpoint = ModelAccount & {
  provider: string;
  name: string;
  isUsersAddress: boolean;
  /** Every request goes through this, so that it is timed and never redirected. */
  fetch: typeof fetch;
};

export type WireOptions = Pick<LanguageModelV3CallOptions, "providerOptions" | "maxOutputTokens">;

/** A wire format: the AI SDK's client for it, and what darn must add to that. */
export type Wire = {
  client: LanguageModelV3;
  /** A form in this format's terms. `replyTokens` is the room for thinking and answer together. */
  optionsFor(form: RequestForm, replyTokens: number | undefined): WireOptions;
  /** Whether tools must be marked as not strict, or each optional argument becomes required. */
  isStrictByDefault?: boolean;
  /** Marks a message as the end of a prefix to cache, where caching must be asked for. */
  cacheMark?: SharedV3ProviderOptions;
  /** Whether the server may pass on, as plain text, a tool call that it failed to parse. */
  leaksCalls?: boolean;
  /** Asks a server that drops what does not fit, and says nothing, for its window. Works once it has replied. */
  hiddenWindow?(signal: AbortSignal): Promise<number | null>;
};
