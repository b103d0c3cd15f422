import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { JOURNAL_FORMAT } from "../../src/store/format.ts";
import { darnIn } from "../support/darn.ts";
import { modelServer } from "../support/model-server.ts";
import { plainFolder, read } from "../support/project.ts";
import { SWITCH, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { layJournal, STORED } from "./stored-journals.ts";

needs("bwrap");

it("keeps a state folder of every format", () => {
  expect(readdirSync(STORED)).toEqual(Array.from({ length: JOURNAL_FORMAT }, (_, index) => `format-${index + 1}`));
});

it.each(readdirSync(STORED))("lists, shows, applies and resumes the runs of %s", { tags: "slow" }, async (name) => {
  const root = plainFolder(SWITCH.files);
  const [darn, server] = [darnIn(root), await modelServer([submit()])];
  await (await layJournal(name, darn.home, root, server.baseUrl)).close();

  const { runs } = (await darn.json<{ runs: { id: string; verdict: string }[] }>(["runs"])).result;
  expect(runs.map(({ verdict }) => verdict)).toEqual(["suspect", "not-fixed", "verified"]);
  const [judged = "", cutShort = "", fixed = ""] = runs.map(({ id }) => id);

  expect((await darn.run(["show", judged])).stdout).toContain("-grep -qx on state.txt");
  expect((await darn.run(["show", fixed])).stdout).toMatch(/patch_file state\.txt[\s\S]*开关 was off/);
  await darn.run(["apply", fixed]);
  expect(read(root, "state.txt")).toBe("on\n");
  await darn.run(["undo", fixed]);
  expect((await darn.json(["resume", cutShort])).result).toMatchObject({ verdict: "verified", usage: { steps: 4 } });
});
