import { SetupError } from "../../core/errors.ts";
import { askServer } from "../transport.ts";
import { MIN_WINDOW } from "../window.ts";
import { chatWire } from "./chat.ts";
import type { Endpoint, Wire } from "./wire.ts";

const LOOKUP_MS = 2000;

type Loaded = { models: { name: string; context_length?: number }[] };

export function ollamaWire(endpoint: Endpoint): Wire {
  return {
    ...chatWire(endpoint),
    async hiddenWindow(signal) {
      const window = await loadedWindow(endpoint, signal).catch(() => null);
      if (window === null || window >= MIN_WINDOW) return window;
      throw new SetupError(
        `Ollama serves ${endpoint.name} with a window of ${window} tokens, and silently drops what does not fit.`,
        "Restart it with OLLAMA_CONTEXT_LENGTH=64000, or as much as its memory allows.",
      );
    },
  };
}

/** The window is a setting of the server, and shows only in its list of loaded models. */
async function loadedWindow(endpoint: Endpoint, signal: AbortSignal): Promise<number | null> {
  const { name } = endpoint;
  const { models } = (await askServer(endpoint, "api/ps", LOOKUP_MS, signal)) as Loaded;
  return models.find((model) => model.name === name || model.name === `${name}:latest`)?.context_length ?? null;
}
