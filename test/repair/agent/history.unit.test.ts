import { expect, it } from "vitest";
import { NO_USAGE } from "../../../src/core/usage.ts";
import { History } from "../../../src/repair/agent/history.ts";

it("counts the system prompt and tools once, though the provider's count holds them too", () => {
  const history = new History();
  history.add({ type: "begin", text: "x".repeat(300) });
  expect(history.tokensWith(2000)).toBeCloseTo(2100, -2);
  history.add({ type: "reply", message: null, usage: { ...NO_USAGE, inputTokens: 2500 } });
  history.add({ type: "user", text: "x".repeat(300) });
  expect(history.tokensWith(2000)).toBeCloseTo(2600, -2);
});
