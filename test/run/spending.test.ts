import { expect, it, vi } from "vitest";
import type { RunRow } from "../../src/store/journal.ts";
import { PATIENTLY } from "../sandbox/machine.ts";
import { darnIn } from "../support/darn.ts";
import { type ModelRequest, modelServer } from "../support/model-server.ts";
import { plainFolder } from "../support/project.ts";
import { SWITCH, shell } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const darn = () => darnIn(plainFolder(SWITCH.files));
const busy = ({ index }: ModelRequest) => shell(`echo ${index}`);

it("names the model, its address and the limit in its first line, and stops at that limit", async () => {
  const { result, stderr, server } = await darn().fixWith(busy, ["--price", "1000,1000", ...SWITCH.args]);
  expect(stderr.split("\n")[0]).toContain(`compatible/scripted at ${server.baseUrl} · up to $5,`);
  expect(result.reason).toContain("cost limit of $5");
  expect(result.usage.costUsd).toSatisfy((usd: number) => usd > 2.5 && usd <= 5);
});

it("stops at a number of tokens where the price is unknown, and counts those of earlier sittings", {
  tags: "slow",
}, async () => {
  const cli = darn();
  const { result } = await cli.fixWith(busy, ["--max-unpriced-tokens", "6000", ...SWITCH.args]);
  const { result: resumed } = await cli.json(["resume", result.id, "--max-unpriced-tokens", "12000"]);
  for (const [{ reason, usage }, most] of [
    [result, 6000],
    [resumed, 12_000],
  ] as const) {
    expect(reason).toContain("--max-unpriced-tokens");
    expect(usage.inputTokens + usage.outputTokens).toSatisfy((used: number) => used > most / 2 && used <= most);
  }
});

it("holds a model of known price to no limit in tokens", async () => {
  const flags = ["--price", "0,0", "--max-unpriced-tokens", "1", "--max-steps", "2"];
  expect((await darn().fixWith(busy, [...flags, ...SWITCH.args])).result.usage.steps).toBe(2);
});

it.each([
  ["SIGINT", "interrupted"],
  ["SIGKILL", "interrupted"],
  ["a refused key", "failed"],
] as const)("keeps the cost of a run that ends by %s", async (end, state) => {
  const cli = darn();
  const server = await modelServer([shell("true"), state === "failed" ? { status: 401 } : { stall: true }]);
  const model = ["--model", "compatible/scripted", "--base-url", server.baseUrl, "--price", "10,10"];
  const { child, ended } = cli.start(["fix", ...model, ...SWITCH.args]);
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), PATIENTLY);
  if (end !== "a refused key") child.kill(end);
  await ended;
  const [run] = (await cli.json<{ runs: RunRow[] }>(["runs"])).result.runs;
  expect(run?.state).toBe(state);
  expect(run?.costUsd).toBeGreaterThan(0.01);
});
