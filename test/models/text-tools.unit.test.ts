import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkedCalls } from "../../src/models/calls.ts";
import { faultOf } from "../../src/models/faults.ts";
import { inTextFormat } from "../../src/models/text-tools.ts";
import { HttpError } from "../../src/models/transport.ts";
import { splitCalls } from "../../src/models/written-calls.ts";
import { scripted, TOOLS } from "./support.ts";

const JSON_CALL = '{"name": "read_file", "arguments": {"path": "a.py"}}';
const TAGGED = `<tool_call>\n${JSON_CALL}\n</tool_call>`;

function read(reply: string) {
  const { text, calls } = splitCalls(reply, TOOLS);
  return { text, calls: checkedCalls(calls, [], false) };
}

test("a server that refuses tools gets them as text from then on, in alternating turns", async () => {
  const script = [{ text: `Reading.\n${TAGGED}` }, { text: "Done." }];
  const { server, talk } = await scripted("chat", script, { server: { refusesTools: true } });
  expect(await talk.answer()).toMatchObject({ text: "Reading.", calls: [{ input: { path: "a.py" }, fault: null }] });
  talk.messages.push({ role: "user", text: "Hurry." });
  await talk.answer();
  const { tools, system, messages, latest } = server.requests[1];
  expect(tools).toEqual([]);
  expect(system).toContain('"name":"read_file"');
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(latest).toBe('<tool_result name="read_file">\nran {"path":"a.py"}\n</tool_result>\n\nHurry.');
});

test("the form of a call is repeated before the first, and after a reply that held none", () => {
  const call = { id: "1", name: "read_file", input: { path: "a.py" }, fault: null };
  const { messages } = inTextFormat({
    system: "",
    tools: TOOLS,
    messages: [
      { role: "user", text: "Fix it." },
      { role: "assistant", text: "", calls: [call] },
      { role: "tool", results: [{ id: "1", name: "read_file", ok: true, output: "" }] },
      { role: "assistant", text: "Change + to -.", calls: [] },
      { role: "user", text: "Rejected." },
    ],
  });
  const asked = messages.filter(({ role }) => role === "user");
  expect(asked.map(({ text }) => text.includes("To call a tool"))).toEqual([true, false, true]);
});

test("the native format never falls back", async () => {
  const { talk } = await scripted("chat", [], { toolFormat: "native", server: { refusesTools: true } });
  await expect(talk.ask()).rejects.toThrow("no native tool calling");
});

test.each([
  ["chat", "auto", 1],
  ["chat", "native", 0],
  ["anthropic", "auto", 0],
  ["anthropic", "text", 1],
] as const)("over %s in the %s format, a call written as text counts %i times", async (wire, toolFormat, count) => {
  const { talk } = await scripted(wire, [{ text: TAGGED }], { toolFormat });
  expect((await talk.answer()).calls).toHaveLength(count);
});

test("a written call that the output limit cut off does not run", async () => {
  const { talk } = await scripted("chat", [{ parts: [{ text: TAGGED.slice(0, 50) }], stop: "length" }]);
  expect((await talk.answer()).calls).toMatchObject([{ fault: expect.stringContaining("output limit") }]);
});

test.each([
  [400, "registry.ollama.ai/library/gemma:2b does not support tools"],
  [500, "tools param requires --jinja flag"],
  [500, "Unsupported param: tools"],
  [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  [404, "No endpoints found that support tool use."],
  [400, "tools are not supported by this model"],
  [400, "Function calling is not supported"],
])("HTTP %i with %j means that tools are refused", (status, body) => {
  expect(faultOf(new HttpError(status, {}, body), []).kind).toBe("tools-refused");
});

describe("calls written as text", () => {
  test.each([
    TAGGED,
    `<tool_call>${JSON_CALL}`,
    JSON_CALL,
    `\`\`\`json\n${JSON_CALL}\n\`\`\``,
    `<tool_call>\n\`\`\`json\n${JSON_CALL}\n\`\`\`\n</tool_call>`,
    `[TOOL_CALLS] [${JSON_CALL}]`,
    '<|python_tag|>{"name": "read_file", "parameters": {"path": "a.py"}}',
    '{"type": "function", "function": {"name": "read_file", "arguments": "{\\"path\\": \\"a.py\\"}"}}',
    "<tool_call>\n<function=read_file>\n<parameter=path>\na.py\n</parameter>\n</function>\n</tool_call>",
    '<function=read_file>{"path": "a.py"}</function>',
    `<think>Perhaps ${TAGGED}?</think>${TAGGED}`,
    `${TAGGED}\n<tool_result name="read_file">invented</tool_result>\n${TAGGED}`,
  ])("%j is one call", (reply) => {
    expect(read(reply)).toMatchObject({
      text: "",
      calls: [{ name: "read_file", input: { path: "a.py" }, fault: null }],
    });
  });

  test("keep their order and the words around them", () => {
    const { text, calls } = read(`First.\n${TAGGED}\nThen.\n${TAGGED.replace("a.py", "b.py")}`);
    expect(text).toBe("First.\n\nThen.");
    expect(calls.map(({ input }) => input)).toEqual([{ path: "a.py" }, { path: "b.py" }]);
  });

  test("in Qwen's form take their types from the schema", () => {
    const reply = "<function=read_file><parameter=path>12</parameter><parameter=from>12</parameter></function>";
    expect(read(reply).calls[0].input).toEqual({ path: "12", from: 12 });
  });

  test("with broken JSON go back as a fault", () => {
    const { calls } = read('<tool_call>{"name": "read_file", "arguments": {path: "a.py"}</tool_call>');
    expect(calls).toMatchObject([{ name: "read_file", fault: expect.stringContaining("not valid JSON") }]);
  });

  test.each([
    '```json\n{"name": "left-pad", "version": "1.0.0"}\n```',
    "[1] See <tool_call> in the docs.",
    "{",
    "[null]",
  ])("%j is only text", (reply) => {
    expect(read(reply)).toEqual({ text: reply, calls: [] });
  });

  test("read back as they were written, whatever their arguments hold", () => {
    const tricky = fc.constantFrom("</tool_call>", "<tool_result", TAGGED, "```", "\\", '"', "}", "\n", "é");
    const path = fc.array(fc.oneof(tricky, fc.string())).map((pieces) => pieces.join(""));
    const roundTrips = (paths: string[]) => {
      const calls = paths.map((text, at) => ({
        id: `call_${at + 1}`,
        name: "read_file",
        input: { path: text },
        fault: null,
      }));
      const { messages } = inTextFormat({
        system: "",
        tools: TOOLS,
        messages: [{ role: "assistant", text: "", calls }],
      });
      expect(read(messages[0].text)).toEqual({ text: "", calls });
    };
    fc.assert(fc.property(fc.array(path, { maxLength: 3 }), roundTrips), { seed: 1 });
  });

  test.each(["{\n", "<tool_call>", "<function=a>", '["\n', "```\n"])(
    "a megabyte of %j is read in one pass",
    (piece) => {
      expect(read(piece.repeat(1e6 / piece.length)).calls.every(({ fault }) => fault)).toBe(true);
    },
  );
});
