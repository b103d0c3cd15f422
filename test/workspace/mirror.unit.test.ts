import { expect, test, vi } from "vitest";
import { Mirror } from "../../src/workspace/mirror.ts";
import { read, tempFolder } from "../support/project.ts";

// A file that replaces another within one tick of the clock can get its inode, and so its whole stamp.
vi.mock("../../src/workspace/stamps.ts", () => ({ stampOf: () => "same" }));

test("what darn wrote is taken back even if its stamp has not changed", () => {
  const file = (text: string) => ({ kind: "file", bytes: Buffer.from(text) }) as const;
  const mirror = new Mirror(tempFolder(), new Map([["a", { kind: "write", state: file("1") }]]));
  mirror.restore();
  mirror.write("a", file("2"));
  expect(mirror.differences(() => false)).toEqual(["a"]);
  mirror.restore();
  expect(read(mirror.dir, "a")).toBe("1");
});
