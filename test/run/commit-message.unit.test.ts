import { expect, test } from "vitest";
import type { Result } from "../../src/core/result.ts";
import { commitMessage } from "../../src/deliver/commit-message.ts";

test.each([
  ["Guard the empty list. It divided by zero.", "Guard the empty list"],
  ["Print `Done. Bye` once.", "Print `Done. Bye` once"],
  ["Read config.json", "Read config.json"],
  [`Change \`${"a".repeat(40)}\` to \`${"b".repeat(40)}\`.`, `Change ${"a".repeat(40)} to ${"b".repeat(20)}…`],
])("the subject for %s", (summary, subject) => {
  const message = commitMessage({ id: "1", summary, reason: "It holds.", assumptions: [] as string[] } as Result);
  expect(message.split("\n")[0]).toBe(subject);
  expect(message).toContain(summary.replace(/\.$/, ""));
});
