import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { darnIn } from "../support/darn.ts";
import { git, plainFolder, repository, writeFiles } from "../support/project.ts";
import { serverOf } from "../support/registry.ts";
import { giveUp, shell } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { CALCULATOR, diffOf, MAKE_HELPER, MENDED, verifying } from "./support.ts";

needs("bwrap");
const SLOW = { tags: "slow" };

/** A project whose set-up ends only once its registry has answered. */
async function waitingProject() {
  const waiting: (() => void)[] = [];
  const registry = await serverOf((_, response) => waiting.push(() => response.end()));
  const root = repository({ ...CALCULATOR, ".npmrc": `registry=${registry.url}\n` });
  const args = verifying(["--json", "--setup", `${MAKE_HELPER} && node -e "fetch('${registry.url}')"`]);
  const asked = () => vi.waitUntil(() => waiting.shift(), { timeout: 30_000 });
  return { registry, darn: darnIn(root), args, input: diffOf(root, MENDED), asked };
}

test("an install is kept until a manifest changes or darn prunes it, and the user's folder stays", SLOW, async () => {
  const root = repository(CALCULATOR);
  const [darn, input] = [darnIn(root), diffOf(root, MENDED)];
  const installs = async () => {
    const { result, stderr } = await darn.json(verifying(["--setup", MAKE_HELPER]), { input });
    expect(result).toMatchObject({ verdict: "verified", receipt: { setup: MAKE_HELPER } });
    expect(result.receipt.repeat).toContain(`--setup '${MAKE_HELPER}'`);
    return stderr.includes("Setting up");
  };

  expect(await installs()).toBe(true);
  expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
  writeFiles(root, { "notes.js": "// Newer.\n" });
  expect(await installs()).toBe(false);
  writeFiles(root, { "requirements.txt": "bulb\n" });
  expect(await installs()).toBe(true);

  expect((await darn.run(["prune", "--older-than", "1"])).stdout).not.toContain("installation");
  expect((await darn.run(["prune", "--older-than", "0"])).stdout).toContain("Deleted 2 installations");
  expect(readdirSync(join(darn.home, "cache/setups"), { recursive: true })).toHaveLength(1);
});

test("a second run waits for the install of the first, which a prune leaves alone", SLOW, async () => {
  const { registry, darn, args, input, asked } = await waitingProject();
  const first = darn.start(args, { input });
  const answer = await asked();
  const second = darn.start(args, { input });
  await new Promise((resolve) => second.child.stderr.on("data", (text) => /Waiting for/.test(text) && resolve(null)));
  await darn.run(["prune", "--older-than", "0"]);
  answer();

  expect([(await first.ended).status, (await second.ended).status, registry.visits.length]).toEqual([0, 0, 1]);
});

test("an install that was killed half-way is made again, and removed", SLOW, async () => {
  const { darn, args, input, asked } = await waitingProject();
  const killed = darn.start(args, { input });
  await asked();
  killed.child.kill("SIGKILL");
  await killed.ended;

  const again = darn.start(args, { input });
  (await asked())();
  expect((await again.ended).status).toBe(0);
  const setups = join(darn.home, "cache/setups");
  expect(readdirSync(setups).flatMap((project) => readdirSync(join(setups, project)))).toHaveLength(1);
});

test("a link that an installer leaves in the store leads darn to none of the user's files", SLOW, async () => {
  const credentials = '[registry]\ntoken = "the-users-own-token"\n';
  const HOME = plainFolder({ ".cargo/credentials.toml": credentials });
  const root = repository(CALCULATOR);
  const setup = `${MAKE_HELPER} && rm -r "$DARN_STORE/cargo" && ln -s ${HOME}/.cargo "$DARN_STORE/cargo"`;
  const env = { HOME, CARGO_HOME: join(HOME, ".cargo") };

  const { status } = await darnIn(root).run(verifying(["--setup", setup]), { input: diffOf(root, MENDED), env });

  expect([status, readFileSync(join(HOME, ".cargo/credentials.toml"), "utf8")]).toEqual([0, credentials]);
});

test("a model's command cannot change what was installed", SLOW, async () => {
  const root = repository(CALCULATOR);
  const darn = darnIn(root);
  const setup = `${MAKE_HELPER} && touch "$DARN_STORE/bin/tool"`;
  const spoil =
    shell(`for file in node_modules/helper/index.js ${darn.home}/cache/setups/*/*/{store/bin/tool,tree/*/*/*.js}
    do echo SPOILT-$((6 * 7)) >> "$file"; done; cat node_modules/helper/index.js`);

  const { server } = await darn.fixWith([spoil, giveUp()], ["--setup", setup, "--", "node", "check.js"]);

  expect(server.requests[1]?.latest).toContain("SPOILT-42");
  const kept = readdirSync(join(darn.home, "cache/setups"), { recursive: true, withFileTypes: true });
  expect(kept.filter((entry) => entry.isFile() && statSync(join(entry.parentPath, entry.name)).size > 0)).toMatchObject(
    [{ name: "installation.json" }],
  );
  expect(existsSync(join(root, "node_modules"))).toBe(false);
});
