import { describe, expect, test } from "vitest";
import { EFFORTS, type Effort } from "../../src/models/effort.ts";
import { chatWire } from "../../src/models/providers/chat.ts";
import { firstForm } from "../../src/models/request-form.ts";
import type { ModelRequest } from "../support/model-server.ts";
import { READ, talkWith } from "./support.ts";

const refusal = (message: string) => ({ status: 400, message });
const refusing = (pattern: RegExp, message: string) => (request: ModelRequest) =>
  pattern.test(request.raw) ? refusal(message) : [{ thinking: "Hmm." }, READ];

describe("reasoning effort", () => {
  const adaptive = { type: "adaptive" };
  const budget = (budget_tokens: number) => ({ type: "enabled", budget_tokens });

  test.each<[string, Effort | undefined, object]>([
    ["anthropic/claude-opus-4-7", undefined, { thinking: adaptive, max_tokens: 64_000 }],
    ["anthropic/claude-sonnet-4-6", "max", { thinking: adaptive, output_config: { effort: "max" } }],
    ["anthropic/claude-opus-4-8", "none", { thinking: { type: "disabled" } }],
    ["anthropic/claude-opus-5-5", "none", { output_config: { effort: "low" } }],
    ["anthropic/claude-haiku-4-5", undefined, { thinking: budget(8000), max_tokens: 50_000 }],
    ["anthropic/claude-sonnet-4-20250514", "high", { thinking: budget(16_000), max_tokens: 50_000 }],
    ["openai/gpt-6.2-sol", undefined, { reasoning: { effort: "medium" }, max_output_tokens: 64_000 }],
    ["openai/gpt-6.2-sol", "none", { reasoning: { effort: "low" } }],
    ["openai/gpt-5.6-sol", "none", { reasoning: { effort: "none" } }],
    ["openai/gpt-5.1", undefined, { reasoning_effort: "medium" }],
    ["google/gemini-3.8-flash", "low", { generationConfig: { thinkingConfig: { thinkingLevel: "low" } } }],
    ["google/gemini-2.5-flash", "none", { generationConfig: { thinkingConfig: { thinkingBudget: 0 } } }],
    ["ollama/gpt-oss", "high", { reasoning_effort: "high" }],
  ])("%s at %s is sent %j", async (spec, effort, fields) => {
    const { server, talk } = await talkWith(spec, [READ], { effort });
    await talk.answer();
    expect(server.requests[0].body).toMatchObject(fields);
  });

  test.each(["anthropic/other", "anthropic/claude-3-haiku-20240307", "openai/gpt-4o", "google", "compatible/local"])(
    "by default nothing of it is said to %s",
    async (spec) => {
      const { server, talk } = await talkWith(spec, [READ]);
      await talk.answer();
      expect(server.requests[0].raw).not.toMatch(/thinking|effort|reasoning/i);
    },
  );

  test.each(["claude-haiku-4-5", "claude-opus-4-1", "claude-sonnet-5-5", "claude-fable-5-2"])(
    "%s takes every level, in a small window too",
    async (name) => {
      for (const effort of EFFORTS) {
        const { server, talk } = await talkWith(`anthropic/${name}`, [READ], { effort, window: 12_000 });
        await talk.answer();
        expect(server.requests[0].body.max_tokens).toBe(3000);
      }
    },
  );

  test("a level that the model lacks gives way to the next below, for good and with a notice", async () => {
    const script = refusing(/"max"|"xhigh"/, "Unsupported value for 'reasoning_effort'");
    const { server, talk } = await talkWith("compatible/local", script, { effort: "max" });
    await talk.answer();
    await talk.answer();
    expect(server.requests.map(({ body }) => body.reasoning_effort)).toEqual(["max", "xhigh", "high", "high"]);
    expect(talk.notices.at(-1)).toMatch(/refused the reasoning effort.*with high/);
  });

  test.each([
    ["anthropic/claude-sonnet-5-6", "thinking: Extra inputs are not permitted"],
    ["openai/gpt-6.2-sol", "Unsupported parameter: 'reasoning.effort'"],
    ["google/gemini-3.8-flash", "Thinking level is not supported for this model."],
    ["ollama/llama3", '"llama3" does not support thinking'],
  ])("%s works at a server that refuses any", async (spec, message) => {
    const { talk } = await talkWith(spec, refusing(/"thinking(Config)?":\{|effort"/, message), { effort: "high" });
    expect((await talk.answer()).calls).toHaveLength(1);
  });

  test("no request is sent twice to a server that speaks of reasoning and is never content", async () => {
    const { server, talk } = await talkWith("compatible/local", [refusal("reasoning_content is missing")]);
    await expect(talk.ask()).rejects.toThrow("reasoning_content is missing");
    expect(server.requests).toHaveLength(1);
  });

  test("OpenRouter is asked in its own field, and for Claude by default", () => {
    const fieldsFor = (name: string, effort: Effort) => {
      const endpoint = { provider: "compatible", name, baseUrl: "https://openrouter.ai/api/v1", key: null };
      const wire = chatWire({ ...endpoint, isUsersAddress: true, fetch: () => expect.fail("nothing is sent") });
      return wire.optionsFor(firstForm(false, effort, false), 1000).providerOptions?.google?.reasoning;
    };
    expect(fieldsFor("anthropic/claude-opus-4.8", "auto")).toEqual({ effort: "high" });
    expect(fieldsFor("qwen/qwen3", "low")).toEqual({ effort: "low" });
    expect(fieldsFor("qwen/qwen3", "auto")).toBeUndefined();
  });
});

describe("OpenAI at another address", () => {
  const USE_RESPONSES =
    "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
  const asOpenAi = ({ wire, body }: ModelRequest) =>
    wire === "chat" && body.reasoning_effort !== "none" ? refusal(USE_RESPONSES) : READ;

  test.each([
    ["openai/gpt-5.6-sol", ["responses", "responses"]],
    ["openai/my-alias", ["chat", "responses", "responses"]],
    ["compatible/gpt-6.2-sol", ["chat", "responses", "responses"]],
  ])("%s is asked through %j", async (spec, wires) => {
    const { server, talk } = await talkWith(spec, asOpenAi);
    await talk.answer();
    await talk.answer();
    expect(server.requests.map(({ wire }) => wire)).toEqual(wires);
  });

  test.each(["openai/gpt-6.2-sol", "compatible/gpt-5.6"])("%s gives up reasoning only where it must", async (spec) => {
    const lenient = await talkWith(spec, [READ], {}, { lacks: "responses" });
    const strict = await talkWith(spec, asOpenAi, {}, { lacks: "responses" });
    await Promise.all([lenient.talk.answer(), strict.talk.answer()]);
    expect([lenient, strict].map(({ server }) => server.requests.at(-1)?.body.reasoning_effort)).toEqual([
      "medium",
      "none",
    ]);
    expect(strict.talk.notices).toEqual([expect.stringContaining("with none")]);
  });

  test("a format that has worked is kept, whatever is refused later", async () => {
    const { server, talk } = await talkWith("openai/gpt-6.2-sol", [READ, refusal("no")]);
    await talk.answer();
    await expect(talk.ask()).rejects.toThrow("rejected the request");
    expect(server.requests.map(({ wire }) => wire)).toEqual(["responses", "responses"]);
  });
});

describe("caching at a gateway", () => {
  test.each([
    ["anthropic/claude-sonnet-4.6", { type: "ephemeral" }],
    ["qwen/qwen3", undefined],
  ])("for %s is asked for with %j", async (name, field) => {
    const { server, talk } = await talkWith(`compatible/${name}`, [READ]);
    await talk.answer();
    expect(server.requests[0].body.cache_control).toEqual(field);
  });

  test.each(["compatible", "anthropic"])("is given up where %s refuses it", async (provider) => {
    const { server, talk } = await talkWith(
      `${provider}/claude-x`,
      refusing(/cache_control/, "Unknown field: cache_control"),
    );
    await talk.answer();
    await talk.answer();
    expect(server.requests).toHaveLength(3);
  });
});

describe("thinking that is bound to a different conversation", () => {
  const BOUND = refusal("messages.1.content.0: The thinking block is bound to a different conversation.");
  const hasThinking = ({ messages }: ModelRequest) =>
    messages.some((it) => it.role === "assistant" && it.signatures.length > 0);
  const THINKS = [{ thinking: "Hmm." }, READ];

  test("is left for the server to drop, and the window stays as it was", async () => {
    const drops = ({ raw, headers }: ModelRequest) =>
      raw.includes('"prefix_mismatch_behavior":"drop_block"') &&
      headers["anthropic-beta"]?.includes("thinking-binding-controls");
    const { server, talk } = await talkWith("anthropic", (it) => (hasThinking(it) && !drops(it) ? BOUND : THINKS));
    const window = await talk.model.inputWindow();
    for (let step = 0; step < 3; step++) await talk.answer();
    expect(server.requests.map(hasThinking)).toEqual([false, true, true, true]);
    expect(await talk.model.inputWindow()).toBe(window);
  });

  test.each(["anthropic", "compatible/claude-x"])("is left out where %s cannot do that", async (spec) => {
    const { server, talk } = await talkWith(spec, (it) => (hasThinking(it) ? BOUND : THINKS));
    await talk.answer();
    await talk.answer();
    expect(server.requests.at(-1)?.results).toHaveLength(1);
  });
});
