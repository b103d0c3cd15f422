import type { GivenAccount, ModelAccount } from "../account.ts";
import { needsResponses } from "../families.ts";
import type { Endpoint, Wire } from "./wire.ts";

export type Provider = {
  /** Where its key may be, in order of preference. No other key is ever sent to it. */
  keyVariables: readonly string[];
  /** Those of them that also hold keys to other services. They serve this provider once it is named, and never choose it. */
  sharedVariables?: readonly string[];
  /** A vendor's service needs a key, and that key chooses it. Any other provider is used only when it is named. */
  isVendor: boolean;
  /** Its name in the price list, if it has public prices. */
  priceList?: string;
  /** A cloud's address and sign-in depend on the user's account. This contacts nothing, and names what is missing. */
  findAccount?(given: GivenAccount): Promise<ModelAccount>;
  defaultModel: string | null;
  defaultBaseUrl: string | null;
  /** How long a healthy reply may stay silent. Some services say nothing while the model thinks or loads. */
  silenceSeconds: number;
  /** Where an address may have either of OpenAI's formats, whether to begin with Responses. */
  prefersResponses?(address: Omit<Endpoint, "fetch">): boolean;
  connect(endpoint: Endpoint, usesResponses: boolean): Promise<Wire>;
};

const openAiFormats: Provider["connect"] = async (endpoint, usesResponses) =>
  usesResponses
    ? (await import("./responses.ts")).openAiWire(endpoint)
    : (await import("./chat.ts")).chatWire(endpoint);

export const PROVIDERS = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    isVendor: true,
    priceList: "anthropic",
    defaultModel: "claude-sonnet-5-6",
    defaultBaseUrl: "https://api.anthropic.com/v1",
    silenceSeconds: 90,
    connect: async (endpoint) => (await import("./anthropic.ts")).anthropicWire(endpoint),
  },
  openai: {
    keyVariables: ["OPENAI_API_KEY"],
    isVendor: true,
    priceList: "openai",
    defaultModel: "gpt-6.2-sol",
    defaultBaseUrl: "https://api.openai.com/v1",
    silenceSeconds: 180,
    prefersResponses: ({ name, isUsersAddress }) => isUsersAddress && needsResponses(name),
    connect: (endpoint, usesResponses) => openAiFormats(endpoint, usesResponses || !endpoint.isUsersAddress),
  },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    sharedVariables: ["GOOGLE_API_KEY"],
    isVendor: true,
    priceList: "google",
    defaultModel: "gemini-3.8-flash",
    defaultBaseUrl: "https://generativelanguage.googleapis.com/v1beta",
    silenceSeconds: 180,
    connect: async (endpoint) => (await import("./gemini.ts")).geminiWire(endpoint),
  },
  azure: {
    keyVariables: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    isVendor: false,
    priceList: "azure",
    findAccount: async (given) => (await import("../clouds/azure.ts")).azureAccount(given),
    defaultModel: null,
    defaultBaseUrl: null,
    silenceSeconds: 180,
    prefersResponses: () => true,
    connect: async (endpoint, usesResponses) => (await import("./azure.ts")).azureWire(endpoint, usesResponses),
  },
  bedrock: {
    keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
    isVendor: false,
    priceList: "aws",
    findAccount: async (given) => (await import("../clouds/aws.ts")).awsAccount(given),
    defaultModel: null,
    defaultBaseUrl: null,
    silenceSeconds: 300,
    connect: async (endpoint) => (await import("./bedrock.ts")).bedrockWire(endpoint),
  },
  vertex: {
    keyVariables: ["GOOGLE_VERTEX_API_KEY"],
    isVendor: false,
    priceList: "google",
    findAccount: async (given) => (await import("../clouds/google.ts")).googleAccount(given),
    defaultModel: "gemini-3.8-flash",
    defaultBaseUrl: null,
    silenceSeconds: 180,
    connect: async (endpoint) => (await import("./vertex.ts")).vertexWire(endpoint),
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
    connect: openAiFormats,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];
