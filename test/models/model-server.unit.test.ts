import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server/server.ts";

const user = (...content: object[]) => ({ role: "user", content });
const text = (words: string, extra = {}) => ({ type: "text", text: words, ...extra });
const use = (id: string) => ({ role: "assistant", content: [{ type: "tool_use", id, name: "t", input: {} }] });
const result = (id: string) => ({ type: "tool_result", tool_use_id: id, content: "ok" });
const HI = user(text("Hi"));
const brokenCall = { role: "assistant", tool_calls: [{ id: "a", function: { name: "t", arguments: "{" } }] };

test.each([
  ["messages", [HI, use("a"), HI], "without a result"],
  ["messages", [HI, use("a"), user(text("First"), result("a"))], "without a result"],
  ["messages", [user(result("a"))], "answers no call"],
  ["messages", [HI, use("a"), user(result("a")), use("a"), user(result("a"))], "used twice"],
  ["messages", [HI, use("a:1"), user(result("a:1"))], "invalid id"],
  ["messages", [HI, { role: "assistant", content: [text("So")] }], "must end with"],
  ["messages", [user(text(" "))], "non-whitespace"],
  ["messages", [user(text("\ud83d"))], "surrogate"],
  ["messages", [user(...Array(5).fill(text("Hi", { cache_control: {} })))], "cache_control"],
  ["chat/completions", [brokenCall], "invalid tool call arguments"],
])("the scripted server refuses at %s what a real one would: %#", async (path, messages, complaint) => {
  const server = await startModelServer([{ text: "Done." }]);
  onTestFinished(() => server.close());
  const body = JSON.stringify({ model: "m", max_tokens: 1, messages });
  expect((await fetch(`${server.baseUrl}/${path}`, { method: "POST", body })).status).toBe(400);
  expect(server.violations).toEqual([expect.stringContaining(complaint)]);
});
