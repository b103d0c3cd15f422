import { expect, it } from "vitest";
import { NO_DIAGNOSIS } from "../../src/core/diagnosis.ts";
import { OutOfTime } from "../../src/core/errors.ts";
import { NO_RESULTS, type Stages, untilTimeLimit } from "../../src/run/stage-results.ts";

const diagnosis = { ...NO_DIAGNOSIS };
const repair = { ...NO_RESULTS.repair, ruledOut: ["Every swapped operator."] };

async function* endingWith(error: Error): Stages {
  yield { diagnosis };
  yield { repair };
  throw error;
}

it("keeps what the stages had returned when the time limit came", async () => {
  const results = await untilTimeLimit(endingWith(new OutOfTime("Too late.")));
  expect(results.diagnosis).toBe(diagnosis);
  expect(results.repair).toEqual({ ...repair, stopReason: "Too late.", stoppedBy: "limit" });
});

it("lets any other error through", async () => {
  await expect(untilTimeLimit(endingWith(new Error("Broken.")))).rejects.toThrow("Broken.");
});
