import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isJob } from "../../src/server/tasks.ts";
import { botOn, LAMP } from "../support/forges/bot.ts";
import { fakeForge } from "../support/forges/fake.ts";
import { GITHUB } from "../support/forges/github.ts";
import { tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { backendFor } from "./queue-suite.ts";
import { FORMATS, STORED, workOff } from "./stored-queues.ts";

needs("bwrap");

test("keeps a queue of every format", async () => {
  const backend = await backendFor({ DARN_HOME: tempFolder() });
  const versions = await backend.query<{ version: number }>("SELECT version FROM queue_format ORDER BY version");
  expect(FORMATS).toEqual(versions.map(({ version }) => `format-${version}`));
});

test.each(FORMATS)("goes on with a queue of %s, and does its jobs", { tags: "slow" }, async (name) => {
  const DARN_HOME = tempFolder();
  copyFileSync(join(STORED, name, "queue.sqlite"), join(DARN_HOME, "queue.sqlite"));
  const [mention, label, , , alert] = (await workOff({ DARN_HOME })).filter(isJob);

  const fake = await fakeForge(GITHUB, LAMP.files);
  const bot = await botOn(fake, [LAMP.reword, LAMP.reword]);
  for (let count = 0; count < 2; count++) await fake.openIssue(...LAMP.issue);
  for (const job of [mention, label, alert]) await bot.run(job ?? expect.fail());

  expect(await fake.pullRequests()).toMatchObject([{ branch: "darn/issue-1" }, { branch: "darn/issue-2" }]);
  expect((await fake.issues()).at(-1)?.title).toContain("TypeError in a running service");
});
