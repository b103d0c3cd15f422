import { describe, expect, test } from "vitest";
import { data } from "../support/model-server/script.ts";
import { READ, scripted, TOOLS, WIRES } from "./support.ts";

describe.each(WIRES)("over %s", (wire) => {
  test("sends the system prompt and tools, and streams the reply's text", async () => {
    const { server, talk } = await scripted(wire, [{ text: "好的 🙂 done" }]);
    expect(await talk.answer()).toMatchObject({ text: "好的 🙂 done", calls: [] });
    expect(talk.texts).toEqual(["好的 🙂", "好的 🙂 done"]);
    expect(server.requests[0]).toMatchObject({
      wire,
      system: "You fix bugs.",
      tools: [{ name: "read_file", schema: TOOLS[0].inputSchema }],
      latest: "Fix the bug.",
    });
  });

  test("pairs each result of parallel calls with its call", async () => {
    const other = { tool: "read_file", args: { path: "b.py" } };
    const { server, talk } = await scripted(wire, [[{ text: "Reading." }, READ, other], { text: "Done." }]);
    const { text, calls } = await talk.answer();
    await talk.answer();
    expect(text).toBe("Reading.");
    expect(calls.map(({ input }) => input)).toEqual([READ.args, other.args]);
    expect(server.requests[1].results).toEqual(['ran {"path":"a.py"}', 'ran {"path":"b.py"}']);
  });

  test("replays thinking unchanged in every later request", async () => {
    const { server, talk } = await scripted(wire, [[{ thinking: " Hmm.\n" }, READ], READ]);
    for (let step = 0; step < 3; step++) await talk.answer();
    expect(server.requests[2].messages[1]).toMatchObject({ text: "", signatures: ["signed: Hmm.\n"] });
  });

  test("replays thinking that is empty", async () => {
    const { server, talk } = await scripted(wire, [[{ thinking: "" }, READ]]);
    await talk.answer();
    await talk.answer();
    expect(server.requests[1].messages[1]).toMatchObject({ signatures: ["signed:"] });
  });

  test("carries on another model's conversation without its signatures", async () => {
    const first = await scripted(wire === "chat" ? "anthropic" : "chat", [[{ thinking: "Mine." }, READ]]);
    const second = await scripted(wire, [{ text: "Done." }]);
    await first.talk.answer();
    first.talk.model = second.model;
    await first.talk.answer();
    expect(second.server.requests[0].results).toHaveLength(1);
    expect(second.server.requests[0].raw).not.toContain("Mine.");
  });

  test("replaces ids that are repeated or that another provider would refuse", async () => {
    const calls = ["same", "same", "functions.read_file:0"].map((id) => ({ ...READ, id }));
    const { talk } = await scripted(wire, [calls]);
    const ids = [await talk.answer(), await talk.answer()].flatMap((reply) => reply.calls.map(({ id }) => id));
    await talk.answer();
    expect(new Set(ids).size).toBe(6);
  });

  test("never sends blank text or half of a surrogate pair", async () => {
    const call = { tool: "read file!", args: { path: "\ud83d" } };
    const { server, talk } = await scripted(wire, [[{ text: "\n\n" }, call, READ], { text: "Done." }]);
    const message = await talk.answer();
    const results = message.calls.map(({ id, name }, at) => ({ id, name, ok: true, output: ["", "cut \ud83d"][at] }));
    talk.messages = [
      { role: "user", text: "\ude42 start" },
      message,
      { role: "tool", results },
      { role: "user", text: " " },
    ];
    await talk.answer();
    expect(message.calls[0].input).toEqual({ path: "\ufffd" });
    expect(server.requests[1].results).toEqual(["(empty)", "cut \ufffd"]);
  });

  test("does not run the call that the output limit cut off, even if it parses", async () => {
    const { server, talk } = await scripted(wire, [{ parts: [READ, READ], stop: "length" }, { text: "Done." }]);
    const { calls } = await talk.answer();
    await talk.answer();
    expect(calls.map(({ fault }) => fault)).toEqual([null, expect.stringContaining("output limit")]);
    expect(server.requests[1].results[1]).toContain("Send less");
  });

  test.each([
    [
      { parts: [{ text: "I will" }], stop: "length" },
      { kind: "incomplete", cause: "output-limit" },
    ],
    [[], { kind: "incomplete", cause: "empty" }],
    [[{ thinking: "Hmm." }, { text: " \n" }], { kind: "incomplete", cause: "empty" }],
    [{ parts: [READ], stop: "refusal" }, { kind: "refused" }],
    [
      { parts: [], stop: "refusal" },
      { kind: "refused", detail: expect.stringContaining("stopped") },
    ],
  ] as const)("does not take %j for an answer", async (step, expected) => {
    const { talk } = await scripted(wire, [step]);
    expect(await talk.ask()).toMatchObject({ ...expected, usage: { steps: 1 } });
  });

  test("keeps at least 85% of a 30-step run's input cached", async () => {
    const { talk } = await scripted(wire, [[{ thinking: "Hmm." }, { text: "Next." }, READ]]);
    let [input, cached] = [0, 0];
    for (let step = 0; step < 30; step++) {
      const { usage } = await talk.ask();
      input += usage.inputTokens;
      cached += usage.cachedTokens;
    }
    expect(cached / input).toBeGreaterThan(0.85);
    expect(cached).toBeLessThan(input);
  });
});

describe.each(["anthropic", "chat", "responses"] as const)("over %s", (wire) => {
  test.each([
    ['{"path": "a.py', "not valid JSON"],
    ['{"path": "a.py"}}', "not valid JSON"],
    ['["a.py"]', "not an object"],
    ["null", "not an object"],
  ])("the arguments %s become a fault, and are replayed as valid JSON", async (args, fault) => {
    const { server, talk } = await scripted(wire, [{ tool: "read_file", args }, { text: "Done." }]);
    await talk.answer();
    await talk.answer();
    expect(server.requests[1].results).toEqual([expect.stringContaining(fault)]);
  });

  test("a call without arguments is whole", async () => {
    const { talk } = await scripted(wire, [{ tool: "read_file", args: "" }]);
    expect((await talk.answer()).calls).toMatchObject([{ input: {}, fault: null }]);
  });
});

test("Anthropic gets cache breakpoints at the system prompt and the ends of the last two requests", async () => {
  const { server, talk } = await scripted("anthropic", [READ]);
  for (let step = 0; step < 4; step++) await talk.answer();
  const { system, messages } = server.requests[3].body;
  expect(system[0].cache_control).toEqual({ type: "ephemeral" });
  expect(messages.flatMap(({ content }, at) => (content.at(-1).cache_control ? [at] : []))).toEqual([4, 6]);
});

test("OpenAI is asked to store nothing, and leaves optional arguments optional", async () => {
  const { server, talk } = await scripted("responses", [READ]);
  await talk.answer();
  expect(server.requests[0].body).toMatchObject({
    store: false,
    include: ["reasoning.encrypted_content"],
    tools: [{ strict: false }],
  });
});

describe("Chat Completions servers", () => {
  const call = (id: string, extra = {}) => ({
    tool_calls: [{ index: 0, id, function: { name: "read_file", arguments: `{"path":"${id}"}` }, ...extra }],
  });
  const stream = (deltas: object[], finish_reason = "tool_calls") => ({
    raw: [
      ": OPENROUTER PROCESSING\n\n",
      ...deltas.map((delta) => data({ choices: [{ delta }] })),
      data({ choices: [{ delta: {}, finish_reason }] }),
    ].join(""),
  });
  async function replayOf(deltas: object[]) {
    const { server, talk } = await scripted("chat", [stream(deltas)]);
    await talk.answer();
    await talk.answer();
    return server.requests[1].body.messages[2];
  }

  test("may give parallel calls one index, and an empty finish reason", async () => {
    const { talk } = await scripted("chat", [stream([call("a"), call("b")], "")]);
    expect((await talk.answer()).calls.map(({ input }) => input)).toEqual([{ path: "a" }, { path: "b" }]);
  });

  test("get reasoning back under the name that they used", async () => {
    const replay = await replayOf([{ reasoning: "Hm" }, { reasoning: "m." }, call("a")]);
    expect(replay.reasoning).toBe("Hmm.");
    expect(replay).not.toHaveProperty("reasoning_content");
  });

  test("get reasoning details back whole, even when there are none", async () => {
    const piece = (fields: object) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
    const pieces = [piece({ text: "Hm" }), piece({ text: "m." }), piece({ signature: "s" })];
    expect(await replayOf([...pieces, call("a")])).toMatchObject(piece({ text: "Hmm.", signature: "s" }));
    expect(await replayOf([{ reasoning_details: [] }, call("a")])).toMatchObject({ reasoning_details: [] });
  });

  test("get Gemini's thought signature back on its call", async () => {
    const signed = { extra_content: { google: { thought_signature: "s" } } };
    expect((await replayOf([call("a", signed)])).tool_calls).toMatchObject([signed]);
  });

  test("may refuse in a field of its own", async () => {
    const { talk } = await scripted("chat", [stream([{ refusal: "I cannot." }], "stop")]);
    expect(await talk.ask()).toMatchObject({ kind: "refused", detail: "I cannot." });
  });
});
