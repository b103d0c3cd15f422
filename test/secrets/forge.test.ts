import { expect, it } from "vitest";
import { MASK } from "../../src/core/secrets/index.ts";
import { parseConfig } from "../../src/server/config.ts";
import { alertJob, entryOf } from "../../src/server/tasks.ts";
import { botOn, LAMP } from "../support/forges/bot.ts";
import { fakeForge } from "../support/forges/fake.ts";
import { GITHUB } from "../support/forges/github.ts";
import { call, shell, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { PLACES, secretMaker } from "./planted.ts";

needs("bwrap");

it("no planted secret reaches the queue, the model, an issue, a comment or a pull request", {
  tags: "slow",
}, async () => {
  const maker = secretMaker(3);
  const planted = [...PLACES.map(maker.password), ...maker.tokens.map((make) => make())];
  const lines = planted.map((secret, index) => (PLACES[index] ?? "§").replace("§", secret));
  const text = lines.join("\n");
  const fake = await fakeForge(GITHUB, { ...LAMP.files, "notes.txt": text });
  fake.store.isPrivate = true;
  const test = write("lamp_test.sh", "printf 'Error: '; cat notes.txt; grep -qx on state.txt\n");
  const bot = await botOn(fake, [
    [shell("cat notes.txt"), test, call("reproduce", { command: "sh lamp_test.sh" })],
    LAMP.fix,
  ]);
  const [rule] = parseConfig(`[[rule]]\nrepository = "github:${fake.slug}"\noutcome = "pull-request"`).rule;
  const alert = { title: `Error: ${lines[0]}`, text, release: null, url: null };
  const job = alertJob(rule ?? expect.fail(), { key: "one", subject: "one" }, alert);

  expect((await bot.run(job)).verdict).toBe("verified");
  const comments = await fake.comments({ kind: "pull-request", number: "1" });
  const places = {
    queued: JSON.stringify(entryOf(job)),
    sent: String(bot.model.requests.map(({ raw }) => raw)),
    posted: JSON.stringify([await fake.issues(), await fake.pullRequests(), comments]),
  };
  for (const [place, seen] of Object.entries(places)) {
    expect(seen, place).toContain(MASK.slice(1, -1));
    expect(
      planted.filter((secret) => seen.includes(secret)),
      place,
    ).toEqual([]);
  }
});
