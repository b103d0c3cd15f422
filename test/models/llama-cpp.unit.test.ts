import { expect, it } from "vitest";
import { READ, scripted } from "./support.ts";

const llamaCpp = (supports_tools: boolean, supports_tool_calls: boolean) => ({
  server: { name: "llama.cpp", routes: { "/props": { chat_template_caps: { supports_tools, supports_tool_calls } } } },
});

it.each([
  ["tools", llamaCpp(false, false)],
  ["earlier calls", llamaCpp(true, false)],
])("asks again in the text format where llama.cpp's template drops the %s", async (_, llama) => {
  const written = { text: '<tool_call>\n{"name": "read_file", "arguments": {"path": "a.py"}}\n</tool_call>' };
  const { server, talk } = await scripted("chat", [{ text: "I see no tools." }, written], llama);

  expect((await talk.answer()).calls).toMatchObject([{ name: "read_file" }]);
  expect(server.requests.map(({ tools }) => tools.length)).toEqual([1, 0]);
  expect(server.requests[1]?.system).toContain("read_file");
});

it("keeps native calls where the model's template has tools", async () => {
  const { server, talk } = await scripted("chat", [READ], llamaCpp(true, true));
  await talk.answer();
  await talk.answer();

  expect(server.requests.map(({ tools }) => tools.length)).toEqual([1, 1]);
});
