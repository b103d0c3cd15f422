import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assumedWindow } from "../../src/models/window.ts";
import { READ, scripted } from "./support.ts";

test.each([
  ["anthropic/claude-sonnet-5-5", 1_000_000],
  ["anthropic/claude-opus-4-6", 1_000_000],
  ["anthropic/claude-sonnet-4-5-20250929", 200_000],
  ["anthropic/claude-sonnet-4-20250514", 200_000],
  ["compatible/anthropic/claude-sonnet-4.5", 200_000],
  ["anthropic/claude-haiku-4-5", 200_000],
  ["openai/gpt-6.1-sol", 1_000_000],
  ["openai/gpt-5.4-mini", 336_000],
  ["openai/gpt-4o", 128_000],
  ["openai/gpt-4", 8192],
  ["openai/o3", 200_000],
  ["google/gemini-3.8-flash", 1_000_000],
  ["ollama/gpt-oss", 32_768],
  ["compatible/anything", 128_000],
])("%s is taken to hold %i tokens", (id, tokens) => {
  expect(assumedWindow(id)).toBe(tokens);
});

test("input and the room kept for the reply always fit the window, and most of it is input", async () => {
  const holds = async (window: number) => {
    const { server, model, talk } = await scripted("anthropic", [READ], { window });
    await talk.answer();
    const input = await model.inputWindow();
    expect(input + server.requests[0].body.max_tokens).toBeLessThanOrEqual(window);
    expect(input).toBeGreaterThanOrEqual(window * 0.75);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: 8000, max: 1e6 }), holds), { seed: 1, numRuns: 10 });
});

test("a window that the server names is kept, and a request that fits it goes again with a shorter reply", async () => {
  const message = "'max_tokens' is too large: 32000. This model's maximum context length is 16000 tokens";
  const { server, model, talk } = await scripted("chat", [{ status: 400, message }, READ]);
  await talk.answer();
  expect(await model.inputWindow()).toBe(12_000);
  expect(server.requests[1].body.max_tokens).toBe(4000);
});

test("a server that refuses the output limit is asked without one from then on", async () => {
  const message = "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]";
  const { server, talk } = await scripted("chat", [{ status: 400, message }, READ]);
  await talk.answer();
  await talk.answer();
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, undefined, undefined]);
});

test("a server that goes on refusing it is not asked for ever", async () => {
  const { server, talk } = await scripted("chat", [{ status: 400, message: "max_tokens is wrong" }]);
  await expect(talk.ask()).rejects.toThrow("max_tokens is wrong");
  expect(server.requests).toHaveLength(2);
});

describe("Ollama", () => {
  const serving = (context_length: number) => ({
    server: { routes: { "/api/ps": { models: [{ name: "other" }, { name: "qwen3:latest", context_length }] } } },
  });

  test("is asked for its window once the model is loaded", async () => {
    const { model, talk } = await scripted("ollama", [READ], serving(256_000));
    await talk.answer();
    expect(await model.inputWindow()).toBe(224_000);
  });

  test("is not believed when it must have dropped part of the request", async () => {
    const { talk } = await scripted("ollama", [READ], serving(8192));
    talk.messages = [{ role: "user", text: "word ".repeat(10_000) }];
    expect(await talk.ask()).toMatchObject({ kind: "too-long", window: 8192 });
  });

  test("with its 4K default is told how to raise it", async () => {
    const { talk } = await scripted("ollama", [READ], serving(4096));
    await expect(talk.ask()).rejects.toThrow("OLLAMA_CONTEXT_LENGTH");
  });

  test("works where that route is missing", async () => {
    const { model, talk } = await scripted("ollama", [READ]);
    await talk.answer();
    expect(await model.inputWindow()).toBe(24_576);
  });
});
