import { expect, test } from "vitest";
import { narrowTo } from "../../src/runners/index.ts";
import { needs } from "../support/tools.ts";
import { HUNG, LIMITS, messageOf, named, open, ran, SHORT, statuses, timeless } from "./support.ts";

needs("bwrap");

const IMPORTS = `import assert from "node:assert";\nimport { before, describe, it, test } from "node:test";\n`;

test("reports every kind of outcome, and prints what node alone prints", async () => {
  const { copy, run } = await open({
    "a.test.mjs": `${IMPORTS}
test("passes", () => console.log("not ok 1 - passes"));
test("fails", () => assert.equal(1, 2));
test("twice", () => {});
test("twice", () => assert.fail());
test("skipped", { skip: true }, () => {});
test("todo", { todo: true }, () => assert.fail());
test("skips itself", (t) => t.skip());
describe("suite", () => { it("inner", () => {}); });
test("parent", async (t) => { await t.test("child", () => assert.fail()); });`,
  });
  const result = await run("node --test");

  expect(result.runner).toBe("node:test");
  expect(statuses(result)).toEqual({
    "a.test.mjs::passes": "passed",
    "a.test.mjs::fails": "failed",
    "a.test.mjs::twice": "passed",
    "a.test.mjs::twice (#2)": "failed",
    "a.test.mjs::skipped": "skipped",
    "a.test.mjs::todo": "skipped",
    "a.test.mjs::skips itself": "skipped",
    "a.test.mjs::suite > inner": "passed",
    "a.test.mjs::parent": "failed",
    "a.test.mjs::parent > child": "failed",
  });
  expect(result.loadErrors).toEqual([]);
  expect(messageOf(result, "fails")).toMatch(/1 == 2[\s\S]*a\.test\.mjs:5/);
  expect(timeless(result.execution.output)).toBe(timeless((await copy.run(["node", "--test"], LIMITS)).output));
  expect(statuses(await run("node a.test.mjs"))).toEqual(statuses(result));
});

test("a file that is empty, exits early or does not load has no test that passed", async () => {
  const { run } = await open({
    "empty.test.mjs": "",
    "exits.test.mjs": `${IMPORTS}test("exits", () => process.exit(0));\ntest("later", () => {});`,
    "broken.test.mjs": `${IMPORTS}import "./missing.mjs";\ntest("unreached", () => {});`,
    "hook.test.mjs": `${IMPORTS}describe("suite", () => { before(() => assert.fail("no server")); it("unrun", () => {}); });`,
  });
  const result = await run("node --test --test-reporter=spec");
  expect(statuses(result)).toEqual({ "exits.test.mjs::exits": "failed", "hook.test.mjs::suite > unrun": "failed" });
  expect(result.loadErrors).toHaveLength(2);
  expect(result.loadErrors).toContainEqual({
    file: "broken.test.mjs",
    message: expect.stringContaining("missing.mjs"),
  });
  expect(result.loadErrors).toContainEqual({ file: "hook.test.mjs", message: expect.stringContaining("no server") });
});

test("names the test that hangs", { tags: "slow" }, async () => {
  const { run } = await open({
    "a.test.mjs": `${IMPORTS}test("quick", () => {});\ntest("loops", () => { for (;;); });`,
  });
  const result = await run("node --test", SHORT);
  expect(result.execution.ending).toEqual({ kind: "timed-out", seconds: 2 });
  expect(statuses(result)).toEqual({ "a.test.mjs::quick": "passed", "a.test.mjs::loops": "failed" });
  expect(messageOf(result, "loops")).toMatch(HUNG);
});

test("time before the first test does not count against it", { tags: "slow" }, async () => {
  const { run } = await open({
    "a.test.mjs": `${IMPORTS}await new Promise((done) => setTimeout(done, 2300));\ntest("t", () => {});`,
  });
  expect(statuses(await run("node --test", SHORT))).toEqual({ "a.test.mjs::t": "passed" });
});

test("a runner that a test starts is left out", async () => {
  const { run } = await open({
    "inner.mjs": `${IMPORTS}test("inner", () => assert.fail());`,
    "a.test.mjs": `${IMPORTS}import { spawnSync } from "node:child_process";
test("outer", () => assert.equal(spawnSync("node", ["inner.mjs"]).status, 1));`,
  });
  expect(statuses(await run("node --test"))).toEqual({ "a.test.mjs::outer": "passed" });
});

test("is recognised and narrowed behind a script that replaces NODE_OPTIONS", async () => {
  const { workspace, run } = await open({
    "package.json": JSON.stringify({ scripts: { test: "NODE_OPTIONS='--no-warnings' node --test" } }),
    "a.test.mjs": `${IMPORTS}
describe("suite", () => { it("one (1)", () => assert.fail()); it("two", () => {}); });`,
    "b.test.mjs": `${IMPORTS}test("parent", async (t) => { await t.test("child", () => {}); });\ntest("other", () => {});`,
  });
  const command = ["npm", "test"];
  const whole = await run(command);
  const alone = async (name: string) => ran(await run(await narrowTo(workspace, command, whole, named(whole, name))));
  expect(await alone("one (1)")).toEqual(["a.test.mjs::suite > one (1)"]);
  expect(await alone("child")).toEqual(["b.test.mjs::parent", "b.test.mjs::parent > child"]);
});
