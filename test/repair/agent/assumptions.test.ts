import { expect, it } from "vitest";
import { darnIn } from "../../support/darn.ts";
import { plainFolder } from "../../support/project.ts";
import { patch, submit } from "../../support/scripts.ts";
import { needs } from "../../support/tools.ts";

needs("bwrap", "python");

const FILES = { "mean.py": "def mean(xs):\n    return sum(xs) / len(xs)\n\nprint(mean([]))\n" };
const guard = () => patch("mean.py", "    return", "    if not xs:\n        return 0\n    return");

it("ends at once with a model's guard for the user's own check, and does not apply it", { tags: "slow" }, async () => {
  const { result } = await darnIn(plainFolder(FILES)).fixWith([[guard(), submit()]], ["--apply", "mean.py"]);
  expect(result).toMatchObject({ verdict: "unproven", by: "model", delivery: null, usage: { steps: 2 } });
  expect(result.assumptions).toEqual([expect.stringContaining("return 0")]);
});

it("tells the model once that it may test a value which the report gives", { tags: "slow" }, async () => {
  const input = "`python3 mean.py` stops with ZeroDivisionError.";
  const script = [[guard(), submit()], [submit()]];
  const { result, server } = await darnIn(plainFolder(FILES)).fixWith(script, ["--issue", "-"], { input });
  expect(result).toMatchObject({ verdict: "unproven", usage: { steps: 3 } });
  expect(JSON.stringify(server.requests.at(-1))).toContain("invent no value");
});
