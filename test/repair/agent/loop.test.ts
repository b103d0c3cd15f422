import { describe, expect, it } from "vitest";
import { darnIn } from "../../support/darn.ts";
import { type ModelRequest, modelServer } from "../../support/model-server.ts";
import { plainFolder } from "../../support/project.ts";
import { call, giveUp, patch, SWITCH, shell, submit, write } from "../../support/scripts.ts";
import { needs } from "../../support/tools.ts";

needs("bwrap");

const darn = (files = {}) => darnIn(plainFolder({ ...SWITCH.files, ...files }));
const busy = ({ index }: ModelRequest) => shell(`echo step ${index}`);

it("takes a reply with no call as a submission, and sends the rejection back", async () => {
  const { result, server } = await darn().fixWith(
    [{ text: "All 12 tests pass." }, SWITCH.fix, { text: "Switched it on." }],
    SWITCH.args,
  );
  expect(server.requests[1]?.latest).toMatch(/^Rejected/);
  expect(result).toMatchObject({ verdict: "verified", by: "model", summary: "Switched it on.", usage: { steps: 4 } });
});

it("says that what follows a rejection is the check's output", async () => {
  const files = { "check.sh": "cat state.txt; grep -qx on state.txt\n" };
  const { server } = await darn(files).fixWith([[patch("state.txt", "off", "dim"), submit()], giveUp()], SWITCH.args);
  expect(server.requests[1]?.results[1]).toContain("\nThe check printed:\ndim\n");
});

it("only ever appends, so that at least 85% of a 30-step run's input can be cached", { tags: "slow" }, async () => {
  const { server } = await darn().fixWith(busy, ["--max-steps", "30", ...SWITCH.args]);
  const prompts = server.requests.map(({ tools, system, messages }) =>
    JSON.stringify([tools, system, ...messages]).slice(0, -1),
  );
  expect(prompts).toHaveLength(30);
  expect(prompts.slice(1).filter((prompt, index) => !prompt.startsWith(prompts[index] as string))).toEqual([]);
  const total = prompts.join("").length;
  expect((total - (prompts.at(-1) as string).length) / total).toBeGreaterThan(0.85);
});

it("tells of a syntax error that a command leaves", async () => {
  const script = [shell("echo 'const half = (' >> pay.js"), shell("true"), giveUp()];
  const { server } = await darn({ "pay.js": "const pay = 1;\n" }).fixWith(script, SWITCH.args);
  expect(server.requests[1]?.latest).toContain("The command changed pay.js, and the file now has a syntax error");
  expect(server.requests[2]?.latest).not.toContain("syntax");
});

describe("limits", () => {
  it("keeps unsubmitted edits when the steps run out", async () => {
    const { result, status } = await darn().fixWith([SWITCH.fix, busy], ["--max-steps", "2", ...SWITCH.args]);
    expect([status, result.verdict, result.patch, result.reason]).toEqual([
      1,
      "not-fixed",
      null,
      expect.stringContaining("--max-steps"),
    ]);
    expect(result.attempts).toMatchObject([{ verdict: "unsubmitted", patch: expect.stringContaining("+on") }]);
  });

  it("stops before a request that would pass the cost limit, though each is longer than the last", async () => {
    const wordy = ({ index }: ModelRequest) => shell(`seq ${index} 3000`);
    const { result } = await darn().fixWith(wordy, ["--price", "20,20", "--max-cost", "0.5", ...SWITCH.args]);
    expect(result.reason).toContain("--max-cost");
    expect(result.usage.steps).toBeGreaterThan(1);
    expect(result.usage.costUsd).toBeLessThanOrEqual(0.5);
  });

  it("makes no first request, and none on resuming, whose prompt alone would pass the cost limit", {
    tags: "slow",
  }, async () => {
    const cli = darn();
    const flags = ["--price", "100,100", "--candidates", "3", "--max-cost", "0.01"];
    const { result, server } = await cli.fixWith(busy, [...flags, ...SWITCH.args]);
    expect([result.reason, server.requests]).toEqual([expect.stringContaining("--max-cost"), []]);
    for (const _ of ["with room for some", "with none left"]) {
      const { usage } = (await cli.json(["resume", result.id, "--max-cost", "0.8"])).result;
      expect(usage.steps).toBeGreaterThan(0);
      expect(usage.costUsd).toBeLessThanOrEqual(0.8);
    }
  });

  it("gives the model an answer to a run that stopped before its first request", { tags: "slow" }, async () => {
    const cli = darn();
    const { result, server } = await cli.fixWith(
      [giveUp()],
      ["--timeout", "1", "--", "sh", "-c", "sleep 1.1; sh check.sh"],
    );
    await cli.json(["resume", result.id, "It must say on.", "--timeout", "200"]);
    expect(server.requests[0]?.text).toMatch(/# Failing check[\s\S]*It must say on/);
  });

  it("refuses a cost limit on a model of unknown price, and otherwise leaves the cost unknown", async () => {
    const refused = await darn().fixWith([giveUp()], ["--max-cost", "1", ...SWITCH.args]);
    expect([refused.status, refused.server.requests, refused.stderr]).toEqual([
      2,
      [],
      expect.stringContaining("--price"),
    ]);
    expect((await darn().fixWith([giveUp()], SWITCH.args)).result.usage.costUsd).toBeNull();
  });

  it("ends with a result, and its attempts, when time is up", { tags: "slow" }, async () => {
    const script = [[patch("state.txt", "off", "of"), submit()], shell("sleep 600")];
    const { result, status } = await darn().fixWith(script, ["--timeout", "12", ...SWITCH.args]);
    expect([status, result.reason, result.attempts.length]).toEqual([1, expect.stringContaining("--timeout"), 1]);
  });

  it.each([
    ["empty replies", [], /empty/],
    ["refusals", { parts: [], stop: "refusal" as const }, /refused/],
  ])("ends as not-fixed after repeated %s", async (_, answer, reason) => {
    const { result } = await darn().fixWith([answer], SWITCH.args);
    expect(result).toMatchObject({ verdict: "not-fixed", reason: expect.stringMatching(reason) });
  });
});

describe("circles", () => {
  it.each([
    ["the same call", () => call("search_code", { query: "off" }), 6],
    ["the same command, whose output is never the same", () => shell("mktemp -u"), 6],
    [
      "an edit and its reversal",
      ({ index }: ModelRequest) => (index % 2 ? patch("state.txt", "up", "off") : patch("state.txt", "off", "up")),
      10,
    ],
  ])("warns once of %s, then stops with a question", async (_, script, steps) => {
    const { result, server } = await darn().fixWith(script, SWITCH.args);
    expect(server.requests.at(-1)?.text.match(/going in circles/g)).toHaveLength(1);
    expect(result).toMatchObject({
      verdict: "not-fixed",
      question: expect.stringMatching(/check\.sh.*\?$/),
      usage: { steps },
    });
  });

  it("does not count running the check again after an edit", { tags: "slow" }, async () => {
    const script = ({ index }: ModelRequest) =>
      index < 8 ? [write("state.txt", `${index}\n`), shell("sh check.sh")] : [write("state.txt", "on\n"), submit()];
    const { result, server } = await darn().fixWith(script, SWITCH.args);
    expect([result.verdict, server.requests.at(-1)?.text.includes("circles")]).toEqual(["verified", false]);
  });
});

describe("a full context", () => {
  const script = ({ index }: ModelRequest) => {
    if (index === 0) return [patch("state.txt", "off", "dimmed"), submit("Tried dimming it.")];
    return index < 14 ? shell(`seq ${index} 9999`) : [write("state.txt", "on\n"), submit()];
  };

  it.each([
    ["is known", ["--context-window", "8000"]],
    ["is learnt from the provider's refusal", []],
  ])("restarts from a brief that forgets no attempt, where the window %s", { tags: "slow" }, async (_, flags) => {
    const server = await modelServer(script, { window: 8000 });
    const { result } = await darn().json([
      "fix",
      "--model",
      "compatible/small",
      "--base-url",
      server.baseUrl,
      ...flags,
      ...SWITCH.args,
    ]);

    const restarts = server.requests.slice(1).filter(({ messages }) => messages.length === 1);
    expect(restarts.length).toBeGreaterThan(0);
    for (const { text } of restarts) expect(text).toMatch(/sh check\.sh[\s\S]*Tried dimming it[\s\S]*\+dimmed/);
    for (const { text } of restarts) expect(text).toMatch(/results of your last calls[\s\S]*\n9999\n/);
    expect(result.verdict).toBe("verified");
  });

  it("sends less after the provider calls a request too long", async () => {
    const tooLong = { status: 400, code: "context_length_exceeded", message: "The input is too long." };
    const steps = [shell("seq 3000"), shell("seq 3001 6000"), tooLong, giveUp()];
    const [, , refused, next] = (await darn().fixWith(steps, SWITCH.args)).server.requests;
    expect(next?.raw.length).toBeLessThan(refused?.raw.length ?? 0);
  });

  it("stops and says so when even the brief cannot fit", async () => {
    const { status, result, server } = await darn().fixWith([giveUp()], ["--context-window", "1500", ...SWITCH.args]);
    expect([status, result.reason, server.requests]).toEqual([1, expect.stringContaining("does not fit"), []]);
  });
});

describe("several agents", () => {
  const taskOf = ({ messages }: ModelRequest) => /# Your task\n(.*)/.exec(messages[0]?.text ?? "")?.[1];
  const isFirst = ({ messages }: ModelRequest) => messages.length === 1;

  it("merges the edits of delegates, and reports a conflict rather than overwrite", { tags: "slow" }, async () => {
    const edits = {
      top: patch("list.txt", "a", "A"),
      end: patch("list.txt", "e", "E"),
      clash: patch("list.txt", "a", "Z"),
    };
    const script = (request: ModelRequest) => {
      const task = taskOf(request) as keyof typeof edits | undefined;
      if (task) return [edits[task], shell("grep -qx on state.txt"), submit(`Did ${task}.`)];
      return isFirst(request) ? [SWITCH.fix, call("delegate", { tasks: Object.keys(edits) })] : submit();
    };
    const { result, server } = await darn({ "list.txt": "a\nb\nc\nd\ne\n" }).fixWith(script, SWITCH.args);

    expect(server.requests.at(-1)?.results[1]).toMatch(
      /Did top[\s\S]*Did end[\s\S]*Did clash[\s\S]*Conflict[\s\S]*\+Z/,
    );
    expect(result.patch).toMatch(/\+A\n[\s\S]*\+E\n[\s\S]*\+on/);
    expect(result.patch).not.toContain("+Z");
    expect(result.usage.steps).toBe(6);
  });

  it("does not merge the edits of a delegate that gave up, and passes on its question", async () => {
    const script = (request: ModelRequest) => {
      if (taskOf(request))
        return [write("half.txt", "half\n"), call("give_up", { reason: "Stuck.", question: "Which?" })];
      return isFirst(request) ? [SWITCH.fix, call("delegate", { tasks: ["a"] })] : submit();
    };
    const { result, server } = await darn().fixWith(script, SWITCH.args);
    expect(server.requests.at(-1)?.results[1]).toMatch(
      /Stuck\.\nIt asks: Which\?\nUnfinished, so NOT merged[\s\S]*\+half/,
    );
    expect([result.verdict, result.patch?.includes("half")]).toEqual(["verified", false]);
  });

  it("keeps one candidate's verified patch when another finds the quota spent", async () => {
    const script = [[SWITCH.fix, submit()], { status: 402, message: "No credit." }];
    const { result, stderr } = await darn().fixWith(script, ["--candidates", "2", ...SWITCH.args]);
    expect([result.verdict, stderr]).toEqual(["verified", expect.stringContaining("No credit")]);
  });

  it("leaves steps for the stronger model where several candidates begin with the cheap one", {
    tags: "slow",
  }, async () => {
    const script = (request: ModelRequest) =>
      request.body.model === "strong" ? [SWITCH.fix, submit()] : busy(request);
    const flags = ["--candidates", "2", "--max-steps", "8", "--escalate-to", "compatible/strong"];
    expect((await darn().fixWith(script, [...flags, ...SWITCH.args])).result.verdict).toBe("verified");
  });

  it("holds delegates to the parent's steps", async () => {
    const script = (request: ModelRequest) =>
      taskOf(request) ? busy(request) : call("delegate", { tasks: ["a", "b", "c", "d"] });
    const { server, result } = await darn().fixWith(script, ["--max-steps", "7", ...SWITCH.args]);
    expect([server.requests.length, result.verdict]).toEqual([7, "not-fixed"]);
  });

  it("keeps the smallest verified candidate", async () => {
    const contents = ["on\nand more\nand more\n", "on\n", "o\n"];
    const script = (request: ModelRequest) =>
      isFirst(request) ? [write("state.txt", contents.pop() ?? ""), submit()] : giveUp();
    const { result } = await darn().fixWith(script, ["--candidates", "3", ...SWITCH.args]);
    expect(result.attempts.map(({ verdict }) => verdict).sort()).toEqual(["not-fixed", "verified", "verified"]);
    expect(result.patch).toMatch(/-off\n\+on\n$/);
  });

  it("hands a stronger model a brief of what the cheap one tried", async () => {
    const script = (request: ModelRequest) => {
      if (request.body.model === "strong") return [SWITCH.fix, submit()];
      return isFirst(request) ? [patch("state.txt", "off", "half"), submit("Went halfway.")] : giveUp("Too hard.");
    };
    const { result, server } = await darn().fixWith(script, ["--escalate-to", "compatible/strong", ...SWITCH.args]);
    expect(server.requests.at(-1)?.text).toMatch(/Too hard[\s\S]*Went halfway[\s\S]*not in your copy/);
    expect(result.verdict).toBe("verified");
  });

  it("does not count a stronger model at the cheap one's price", async () => {
    const flags = ["--price", "0,0", "--max-cost", "1", "--escalate-to", "compatible/strong"];
    const { status, stderr } = await darn().fixWith([giveUp()], [...flags, ...SWITCH.args]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/compatible\/strong is unknown.*--escalate-price/)]);
  });

  it("says how to go on after a limit", async () => {
    const cli = darn();
    const { result } = await cli.fixWith([shell("true")], ["--max-steps", "1", ...SWITCH.args]);
    expect((await cli.run(["show", result.id])).stdout).toContain(`darn resume ${result.id}`);
  });
});
