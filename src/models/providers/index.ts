import type { Endpoint, Wire } from "./wire.ts";

export type Provider = {
  /** Where its key may be, in order of preference. No other key is ever sent to it. */
  keyVariables: readonly string[];
  /** Those of them that also hold keys to other services. They serve this provider once it is named, and never choose it. */
  sharedVariables?: readonly string[];
  /** A vendor's service needs a key, and has a public price list. Any other is a server that the user picked or runs. */
  isVendor: boolean;
  defaultModel: string | null;
  defaultBaseUrl: string | null;
  /** How long a healthy reply may stay silent. Some services say nothing while the model thinks or loads. */
  silenceSeconds: number;
  connect(endpoint: Endpoint): Promise<Wire>;
};

const chat = async (endpoint: Endpoint): Promise<Wire> => (await import("./chat.ts")).chatWire(endpoint);

export const PROVIDERS = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    isVendor: true,
    defaultModel: "claude-sonnet-5-5",
    defaultBaseUrl: "https://api.anthropic.com/v1",
    silenceSeconds: 90,
    connect: async (endpoint) => (await import("./anthropic.ts")).anthropicWire(endpoint),
  },
  openai: {
    keyVariables: ["OPENAI_API_KEY"],
    isVendor: true,
    defaultModel: "gpt-6.1-sol",
    defaultBaseUrl: "https://api.openai.com/v1",
    silenceSeconds: 180,
    connect: async (endpoint) =>
      endpoint.isUsersAddress ? chat(endpoint) : (await import("./responses.ts")).responsesWire(endpoint),
  },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    sharedVariables: ["GOOGLE_API_KEY"],
    isVendor: true,
    defaultModel: "gemini-3.8-flash",
    defaultBaseUrl: "https://generativelanguage.googleapis.com/v1beta",
    silenceSeconds: 180,
    connect: async (endpoint) => (await import("./gemini.ts")).geminiWire(endpoint),
  },
  ollama: {
    keyVariables: ["OLLAMA_API_KEY"],
    isVendor: false,
    defaultModel: "qwen3-coder",
    defaultBaseUrl: "http://127.0.0.1:11434/v1",
    silenceSeconds: 300,
    connect: async (endpoint) => (await import("./ollama.ts")).ollamaWire(endpoint),
  },
  compatible: {
    keyVariables: ["DARN_API_KEY"],
    isVendor: false,
    defaultModel: null,
    defaultBaseUrl: null,
    silenceSeconds: 90,
    connect: chat,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];
