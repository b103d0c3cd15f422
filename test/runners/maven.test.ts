/** @module-tag slow */
import { expect, test } from "vitest";
import { findSuite, narrowTo } from "../../src/runners/index.ts";
import { javaProject } from "../support/buggy-projects.ts";
import { writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { messageOf, named, open, statuses } from "./support.ts";

needs("bwrap", "maven");

const ID = "src/test/java/example/LargerTest.java::example.LargerTest";
const STALE = {
  "target/surefire-reports/TEST-example.OldTest.xml":
    '<testsuite><testcase classname="OldTest" name="old"/></testsuite>',
};

test("is found, reads only this run's reports, and runs one test alone", async () => {
  const { root } = javaProject();
  writeFiles(root, STALE);
  const { workspace, run } = await open(root);
  const suite = (await findSuite(workspace, null)) ?? [];
  const result = await run(suite);

  expect(result).toMatchObject({ runner: "maven", loadErrors: [] });
  expect(statuses(result)).toEqual({ [`${ID}#different`]: "failed", [`${ID}#equal`]: "passed" });
  expect(messageOf(result, "different")).toMatch(/expected: <7> but was: <2>[\s\S]*LargerTest\.java:10/);
  const alone = await run(await narrowTo(workspace, suite, result, named(result, "equal")));
  expect(statuses(alone)).toEqual({ [`${ID}#equal`]: "passed" });
});

test("a compile error is a load error, whatever old reports say", async () => {
  const file = "src/main/java/example/Larger.java";
  const { root, check } = javaProject({ [file]: "package example;\nclass Larger { int a = missing; }\n" });
  writeFiles(root, STALE);
  const { tests, loadErrors } = await (await open(root)).run(check);
  expect(tests).toEqual([]);
  expect(loadErrors).toEqual([{ file, message: expect.stringMatching(/cannot find symbol[\s\S]*missing/) }]);
});
