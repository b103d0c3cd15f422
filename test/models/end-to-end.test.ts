import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { modelServer } from "../support/model-server.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const CHECK = ["--", "grep", "-q", "right", "answer.txt"];
const FIX = [
  { tool: "patch_file", args: { path: "answer.txt", old: "wrong", new: "right" } },
  { tool: "submit", args: { summary: "It was wrong." } },
];
const darn = () => darnIn(plainFolder({ "answer.txt": "wrong\n" }));

test.each(["anthropic/claude-sonnet-4-6", "openai/gpt-5.5", "google/gemini-3.8-flash"])(
  "the built bundle talks to %s, rides out a rate limit and counts the cost",
  async (model) => {
    const script = [{ status: 429, headers: { "retry-after": "0" } }, [{ thinking: "Hmm." }, FIX[0]], FIX[1]];
    const { result } = await darn().fixWith(script, CHECK, { model });
    expect(result).toMatchObject({ verdict: "verified", usage: { steps: 3 } });
    expect(result.usage.costUsd).toBeGreaterThan(0);
  },
);

test("a conversation outgrows the window guessed for Ollama when the real one is larger", async () => {
  const routes = { "/api/ps": { models: [{ name: "big:latest", context_length: 256_000 }] } };
  const server = await modelServer([[{ text: "word ".repeat(30_000) }, FIX[0]], FIX[1]], { routes });
  await darn().run(["fix", "--model", "ollama/big", "--base-url", server.baseUrl, ...CHECK]);
  expect(server.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
});
