import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { faultOf } from "../../src/models/faults.ts";
import { ModelOutage } from "../../src/models/model.ts";
import { MAX_SILENCES, MAX_TRIES } from "../../src/models/retry.ts";
import { HttpError } from "../../src/models/transport.ts";
import { data, event } from "../support/model-server/script.ts";
import { modelServer } from "../support/model-server.ts";
import { KEY, READ, scripted, WIRES } from "./support.ts";

const DONE = { text: "Done." };

describe.each(WIRES)("over %s", (wire) => {
  test.each([
    { status: 429 },
    { status: 500 },
    { status: 529 },
    { status: 502, body: "<html><title>Bad Gateway</title></html>", headers: { "content-type": "text/html" } },
    { status: 200, message: "Upstream failed" },
    { cut: true },
    { unterminated: true },
    { streamError: "Overloaded" },
    { raw: "" },
    { raw: "data: {not json\n\n" },
  ] as const)("the same request is sent again after %j", async (fault) => {
    const { server, talk } = await scripted(wire, [fault, DONE]);
    expect(await talk.answer()).toMatchObject(DONE);
    expect(server.requests.map(({ raw }) => raw)).toEqual([server.requests[0].raw, server.requests[0].raw]);
    expect(talk.notices).toHaveLength(1);
  });

  test("a stream that stalls is given up, with more patience each time", async () => {
    const { talk } = await scripted(wire, [{ stall: true }], { timing: { firstWaitMs: 1, silenceMs: 20 } });
    await expect(talk.ask()).rejects.toThrow(`no reply in ${MAX_SILENCES} tries (nothing came for 0.08 s)`);
  });

  test("a refused key stops at once, and is not printed", async () => {
    const { talk } = await scripted(wire, [DONE], { server: { key: "another" } });
    const error = await talk.ask().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(/refused the API key in THE_KEY.*Incorrect API key/);
    expect(error.message).not.toContain(KEY);
    expect(talk.notices).toEqual([]);
  });

  test("a request that is too long comes back as such", async () => {
    const { server, talk } = await scripted(wire, [DONE], { server: { window: 9000 } });
    talk.messages = [{ role: "user", text: "word ".repeat(10_000) }];
    const window = wire === "responses" ? null : 9000;
    expect(await talk.ask()).toMatchObject({ kind: "too-long", window, usage: { steps: 0 } });
    expect(server.requests).toEqual([]);
  });

  test("an interrupt ends a request in mid-stream with its own reason", async () => {
    const { model } = await scripted(wire, [{ stall: true }]);
    const stopper = new AbortController();
    const request = { system: "", tools: [], messages: [{ role: "user", text: "Hi." }] } as const;
    const onText = () => stopper.abort(new Error("Interrupted."));
    await expect(model.ask(request, { signal: stopper.signal, onText })).rejects.toThrow("Interrupted.");
  });
});

test("a server that never begins its reply is tried again", async () => {
  const never = () => new Promise<never>(() => {});
  const { talk } = await scripted("chat", [never], { timing: { firstWaitMs: 1, silenceMs: 20 } });
  await expect(talk.ask()).rejects.toThrow(ModelOutage);
  expect(talk.notices[0]).toContain("nothing came");
});

test("tries run out as an outage that names the last fault", async () => {
  const { server, talk } = await scripted("anthropic", [{ status: 529, message: "Overloaded" }]);
  const error = await talk.ask().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelOutage);
  expect(error.message).toContain("HTTP 529: Overloaded");
  expect(server.requests).toHaveLength(MAX_TRIES);
});

test("a server that is down is an outage that names its address", async () => {
  const { server, talk } = await scripted("chat", [DONE]);
  server.close();
  await expect(talk.ask()).rejects.toThrow(new RegExp(`${server.baseUrl} gave no reply.*ECONNREFUSED`));
});

describe("retry-after", () => {
  const waitFor = (headers: Record<string, string>, body = "") =>
    faultOf(new HttpError(429, headers, body), [KEY]).waitMs;

  test("is read in each of its forms", () => {
    expect(waitFor({ "retry-after": "7" })).toBe(7000);
    expect(waitFor({ "retry-after": "0" })).toBe(0);
    expect(waitFor({ "retry-after": "7", "retry-after-ms": "6500" })).toBe(6500);
    expect(waitFor({ "retry-after": new Date(Date.now() + 3_600_000).toUTCString() })).toBeGreaterThan(3_000_000);
    expect(waitFor({}, '{"error":{"details":[{"retryDelay": "12.5s"}]}}')).toBe(12_500);
    expect(faultOf({ message: "Rate limit reached. Please try again in 11.5s." }, [KEY]).waitMs).toBe(11_500);
    expect(["", "soon", "-1"].map((after) => waitFor({ "retry-after": after }))).toEqual([null, null, null]);
  });

  test("is waited out", async () => {
    const { server, talk } = await scripted("chat", [{ status: 429, headers: { "retry-after-ms": "300" } }, DONE]);
    await talk.answer();
    expect(talk.notices).toEqual([expect.stringContaining("in 0.3 s")]);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(290);
  });

  test("of an hour ends the run instead of hanging it", async () => {
    const { talk } = await scripted("chat", [{ status: 429, headers: { "retry-after": "3600" } }]);
    await expect(talk.ask()).rejects.toThrow("asks for a wait of 3600 s");
  });

  test("gives way to an interrupt", async () => {
    const { model } = await scripted("chat", [{ status: 429, headers: { "retry-after": "100" } }]);
    const stopper = new AbortController();
    const request = { system: "", tools: [], messages: [{ role: "user", text: "Hi." }] } as const;
    const onRetry = () => stopper.abort(new Error("Interrupted."));
    await expect(model.ask(request, { signal: stopper.signal, onRetry })).rejects.toThrow("Interrupted.");
  });
});

test.each([
  [{ status: 429, code: "insufficient_quota", message: "You exceeded your current quota" }, /quota or credit.*Add/],
  [{ status: 400, message: "Your credit balance is too low to access the API." }, /quota or credit/],
  [{ status: 402 }, /quota or credit/],
  [{ status: 403, message: "Key limit exceeded (total limit)" }, /quota or credit/],
  [{ status: 429, code: "exceeded_current_quota_error" }, /quota or credit/],
  [{ status: 200, body: '{"choices": [{"message": {"content": "The usage limit"}}]}' }, /needs a stream/],
  [
    {
      status: 400,
      body: JSON.stringify({ error: { message: "Provider failed", metadata: { raw: '{"message":"Why"}' } } }),
    },
    /HTTP 400: Provider failed: Why/,
  ],
  [{ status: 429, body: '{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}' }, /quota or credit/],
  [{ raw: data({ error: { message: "No credit", code: "insufficient_quota" } }) }, /quota or credit.*No credit/],
  [{ status: 400, message: "API key not valid. Please pass a valid API key." }, /refused the API key/],
  [{ status: 403 }, /refused the API key/],
  [{ status: 404, message: "model: local" }, /does not serve the model local.*ends in \/v1/],
  [{ status: 200, body: "<title>Router</title>", headers: { "content-type": "text/html" } }, /Router.*--base-url/],
  [{ status: 400, message: "\u001b[31mbad\r\n\u0007thing" }, /rejected the request \(HTTP 400: bad thing\)/],
] as const)("%j stops at once with the cause", async (fault, message) => {
  const { server, talk } = await scripted("chat", [fault]);
  const error = await talk.ask().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(message);
  expect(server.requests).toHaveLength(1);
});

test("a redirect is not followed, so the key goes nowhere else", async () => {
  const elsewhere = await modelServer([DONE]);
  const location = `${elsewhere.baseUrl}/messages`;
  const { talk } = await scripted("anthropic", [{ status: 307, headers: { location } }]);
  await expect(talk.ask()).rejects.toThrow(`does not follow (HTTP 307: moved to ${location})`);
  expect(elsewhere.requests).toEqual([]);
});

test.each([
  [400, "input length and `max_tokens` exceed context limit: 198000 + 32000 > 200000, decrease input length", 200_000],
  [
    400,
    '{"error":{"code":"context_length_exceeded","message":"Input tokens exceed the limit of 272000 tokens."}}',
    272_000,
  ],
  [400, '{"error":{"message":"the request exceeds the available context size","n_ctx":8192}}', 8192],
  [500, "the request exceeds the available context size, try increasing it", null],
  [400, "This endpoint's maximum context length is 65536 tokens. However, you requested about 70000", 65_536],
  [400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens.", 131_072],
  [400, "the model is loaded with context length of only 16384 tokens, which is not enough", 16_384],
  [429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.", 30_000],
  [400, "The number of tokens to keep from the initial prompt is greater than the context length", null],
  [400, "Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768],
  [400, "The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192],
  [400, "Your request exceeded model token limit: 262144 (requested: 265424)", 262_144],
  [400, "prompt token count of 70000 exceeds the limit of 64000", 64_000],
  [400, "invalid params, context window exceeds limit", null],
  [400, "prompt too long; exceeded max context length by 120 tokens", null],
  [413, "", null],
])("HTTP %i with %j means too long", (status, body, window) => {
  expect(faultOf(new HttpError(status, {}, body), [KEY])).toMatchObject({ kind: "too-long", window });
});

test.each([
  "This request would exceed the rate limit of 30,000 input tokens per minute. You can reduce the prompt length or the maximum tokens requested, or try again later.",
  "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 25000, Requested 9000.",
  'You exceeded your current quota, please check your plan and billing details. "quotaId": "GenerateRequestsPerMinute"',
])("the rate limit %j passes", (body) => {
  expect(faultOf(new HttpError(429, {}, body), [KEY]).kind).toBe("passing");
});

test("a prompt that a content filter rejects is a refusal", async () => {
  const { talk } = await scripted("chat", [{ status: 400, code: "content_filter", message: "Filtered." }]);
  expect(await talk.ask()).toMatchObject({ kind: "refused", detail: "HTTP 400: Filtered" });
});

test("a prompt that OpenRouter's moderation flags is a refusal, not a bad key", async () => {
  const { talk } = await scripted("chat", [{ status: 403, message: "x requires moderation. Your input was flagged" }]);
  expect(await talk.ask()).toMatchObject({ kind: "refused" });
});

test.each([
  { status: 400, code: "tool_use_failed", message: "Failed to call a function." },
  { status: 500, message: 'error parsing tool call: raw=\'{"query": "usage limit\'' },
])("a call that the server could not read is asked for again: %j", async (fault) => {
  const { talk } = await scripted("chat", [fault, READ]);
  expect((await talk.answer()).calls).toHaveLength(1);
});

test.each([
  ["gemini", data({ error: { code: 400, message: "Bad schema", status: "INVALID_ARGUMENT" } })],
  [
    "responses",
    event("error", {
      sequence_number: 0,
      error: { type: "invalid_request_error", code: "invalid_value", message: "Bad schema" },
    }),
  ],
] as const)("a rejection inside a stream of %s is not tried again", async (wire, raw) => {
  const { server, talk } = await scripted(wire, [{ raw }]);
  await expect(talk.ask()).rejects.toThrow("rejected the request (HTTP 400: Bad schema)");
  expect(server.requests).toHaveLength(1);
});

test("a server that takes a user's turn only after the model's gets one in between", async () => {
  const { server, talk } = await scripted("chat", [READ, DONE], { server: { alternates: true } });
  await talk.answer();
  talk.messages.push({ role: "user", text: "Your reply was empty." }, { role: "user", text: "Use UTC." });
  await talk.answer();
  const roles = server.requests[1].messages.map(({ role }) => role);
  expect(roles).toEqual(["user", "assistant", "tool", "assistant", "user", "assistant", "user"]);
});

describe("Anthropic's stop reasons", () => {
  const endingWith = (stop_reason: string) => ({
    raw: [
      event("message_start", { message: { usage: { input_tokens: 5 } } }),
      event("content_block_start", { index: 0, content_block: { type: "tool_use", id: "a", name: "read_file" } }),
      event("content_block_delta", { index: 0, delta: { type: "input_json_delta", partial_json: '{"pa' } }),
      event("message_delta", { delta: { stop_reason }, usage: { output_tokens: 1 } }),
      event("message_stop"),
    ].join(""),
  });

  test("max_tokens in a block that was never closed faults its call", async () => {
    const { talk } = await scripted("anthropic", [endingWith("max_tokens")]);
    expect((await talk.answer()).calls).toMatchObject([{ id: "a", fault: expect.stringContaining("output limit") }]);
  });

  test("model_context_window_exceeded asks for a shorter history", async () => {
    const { talk } = await scripted("anthropic", [endingWith("model_context_window_exceeded")]);
    expect(await talk.ask()).toMatchObject({ kind: "too-long", usage: { inputTokens: 5 } });
  });

  test("schema_enforcement_failed discards the reply", async () => {
    const { talk } = await scripted("anthropic", [endingWith("schema_enforcement_failed"), READ]);
    expect((await talk.answer()).calls).toMatchObject([{ input: READ.args }]);
  });
});

test("a call that Gemini itself found malformed is asked for again", async () => {
  const { talk } = await scripted("gemini", [
    { raw: data({ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }) },
    READ,
  ]);
  expect((await talk.answer()).calls).toHaveLength(1);
});

test("a prompt that Gemini blocks is a refusal", async () => {
  const { talk } = await scripted("gemini", [{ raw: data({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }) }]);
  expect(await talk.ask()).toMatchObject({ kind: "refused" });
});

test("an https address that speaks no TLS stops at once", async () => {
  const { baseUrl } = await modelServer([DONE]);
  const address = { provider: "compatible", name: "x", isUsersAddress: true, key: null };
  const { talk } = await scripted("chat", [], { address: { ...address, baseUrl: baseUrl.replace("http", "https") } });
  await expect(talk.ask()).rejects.toThrow("No secure connection");
});

test("a stream without end is dropped", async () => {
  const { talk } = await scripted("chat", [{ raw: `: ${"x".repeat(2 ** 16)}\n`.repeat(1100) }, DONE]);
  await talk.answer();
  expect(talk.notices).toEqual([expect.stringContaining("has no end")]);
});
