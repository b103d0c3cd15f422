import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { admissible, type LiveJob } from "../../src/server/queue/admission.ts";
import { tempFolder } from "../support/project.ts";
import { limits, queueSuite } from "./queue-suite.ts";

describe("on SQLite", () => queueSuite(() => ({ DARN_HOME: tempFolder() })));

test("whatever the order of arrivals and ends, every job runs, and no limit is passed", () => {
  const job = fc.record({ subject: fc.constantFrom("a1", "a2", "a3", "b1", "b2"), lasts: fc.nat(3) });
  const property = fc.property(fc.array(job, { maxLength: 30 }), (given) => {
    const common = { lane: "runs", state: "waiting", notBefore: 0, costUsd: 0, unpricedTokens: 0 } as const;
    let live: (LiveJob & { lasts: number })[] = given.map((each, id) => ({
      ...each,
      ...common,
      id,
      repository: each.subject.charAt(0),
    }));
    while (live.length > 0) {
      for (const each of admissible(live, [], limits({ runs: 3 }, { runs: 2 }), 0).admitted) each.state = "running";
      const running = live.filter(({ state }) => state === "running");
      expect(running.length).toBeOneOf([1, 2, 3]);
      expect(running.filter(({ repository }) => repository === "a").length).toBeLessThan(3);
      for (const each of running) expect(live.find(({ subject }) => subject === each.subject)).toBe(each);
      live = live.filter((each) => each.state === "waiting" || each.lasts-- > 0);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});
