import { expect, test } from "vitest";
import { listedCost } from "../../src/models/price.ts";
import { PROVIDERS } from "../../src/models/providers/index.ts";
import { RECENT_PRICES } from "../../src/models/recent-prices.ts";
import { NO_TOKENS } from "../../src/models/tokens.ts";
import { data } from "../support/model-server/script.ts";
import { READ, scripted } from "./support.ts";

const replyWith = (usage: object | undefined) => ({
  raw: data({ choices: [{ delta: { content: "Done." }, finish_reason: "stop" }], usage }),
});

test("a vendor's reply is priced from the list, with cached input cheaper", async () => {
  const { model, talk } = await scripted("anthropic", [READ]);
  await talk.ask();
  const { inputTokens, cachedTokens, outputTokens, costUsd } = (await talk.ask()).usage;
  expect(await model.costOfInput(1000)).toBeGreaterThan(0);
  expect(cachedTokens).toBeGreaterThan(0);
  expect(costUsd).toBeCloseTo(((inputTokens - cachedTokens) * 3 + cachedTokens * 0.3 + outputTokens * 15) / 1e6, 10);
});

test("writing to the cache costs more", async () => {
  const tokens = { ...NO_TOKENS, input: 1000, cacheWrite: 1000 };
  expect(await listedCost("anthropic", "claude-sonnet-4-6", tokens)).toBeCloseTo(0.00375, 10);
});

test.each(["anthropic", "openai", "google"] as const)("the default model of %s has a price", async (name) => {
  expect(await listedCost(name, PROVIDERS[name].defaultModel, { ...NO_TOKENS, input: 1000 })).toBeGreaterThan(0);
});

test("an unknown price is null, never 0", async () => {
  const { model, talk } = await scripted("chat", [READ]);
  expect(await model.costOfInput(1000)).toBeNull();
  expect((await talk.ask()).usage.costUsd).toBeNull();
  expect(await listedCost("openai", "no-such-model", NO_TOKENS)).toBeNull();
});

test("a cost that the server reports is used, unless the user gave a price", async () => {
  const script = [replyWith({ prompt_tokens: 1000, completion_tokens: 100, cost: 0.5 })];
  const reported = await scripted("chat", script);
  const priced = await scripted("chat", script, { price: { input: 2, output: 10 } });
  expect((await reported.talk.ask()).usage.costUsd).toBe(0.5);
  expect((await priced.talk.ask()).usage.costUsd).toBe(0.003);
  expect(await priced.model.costOfInput(1000)).toBe(0.002);
});

test.each([undefined, {}, { prompt_tokens: 0, completion_tokens: 0 }])(
  "a server whose usage is %j still uses up a cost limit",
  async (usage) => {
    const { talk } = await scripted("chat", [replyWith(usage)], { price: { input: 2, output: 10 } });
    expect((await talk.ask()).usage.costUsd).toBeGreaterThan(0);
  },
);

test("thinking that is counted only in the total is output", async () => {
  const { talk } = await scripted("chat", [replyWith({ prompt_tokens: 21, completion_tokens: 5, total_tokens: 86 })]);
  expect((await talk.ask()).usage).toMatchObject({ inputTokens: 21, outputTokens: 65 });
});

const cost = (list: string, name: string, input = 100_000) =>
  listedCost(list, name, { input, cacheRead: 50_000, cacheWrite: 10_000, output: 10_000 });

test.each([
  ["anthropic", "claude-sonnet-5-6", "claude-sonnet-5-5"],
  ["anthropic", "claude-opus-5-6-20261221", "claude-opus-5-5"],
  ["google", "claude-sonnet-5-6@default", "claude-sonnet-5-5"],
  ["openai", "gpt-6.2-sol-2026-12-01", "gpt-6.1-sol"],
  ["azure", "gpt-6.2-sol", "gpt-6.1-sol"],
  ["aws", "global.anthropic.claude-sonnet-5-6", "global.anthropic.claude-sonnet-5-5"],
  ["aws", "us.anthropic.claude-sonnet-5-6-v1:0", "us.anthropic.claude-sonnet-5-5"],
  ["aws", "us.openai.gpt-6.2-sol", "us.openai.gpt-6.1-sol"],
])("at %s, %s costs what the package says of %s, which has the same rates", async (list, recent, older) => {
  for (const input of [100_000, 400_000])
    expect(await cost(list, recent, input)).toBeCloseTo((await cost(list, older, input)) ?? Number.NaN, 10);
});

test.each(["claude-sonnet-5-7", "gpt-6.2-sol-pro", "constructor"])("%s gets no other model's price", async (name) => {
  expect([await cost("anthropic", name), await cost("openai", name)]).toEqual([null, null]);
});

test("darn keeps no price that the package has", async () => {
  const { calcPrice } = await import("@pydantic/genai-prices");
  expect(Object.keys(RECENT_PRICES).filter((name) => calcPrice({ input_tokens: 1 }, name))).toEqual([]);
});
