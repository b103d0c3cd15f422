import fc from "fast-check";
import { expect, test } from "vitest";
import { addedProblems, showProblems } from "../../src/inspect/problem.ts";
import { Sources } from "../../src/inspect/sources.ts";

/** A linter that objects to each line with "bad" in it, and names the line in its message. */
function seen(lines: string[]) {
  const patch = [{ path: "a", before: null, after: { kind: "file", bytes: Buffer.from(lines.join("\n")) } }] as const;
  const problems = lines.flatMap((code, at) =>
    code.includes("bad") ? [{ file: "a", line: at + 1, rule: "R", message: `bad on line ${at + 1}` }] : [],
  );
  return { problems, sources: new Sources(undefined as never, patch) };
}

const program = fc.array(fc.constantFrom("good", "bad one", "bad two", ""), { maxLength: 12 });

test("of many like problems, only the one on an inserted line is blamed, however the rest move", () => {
  const holds = (lines: string[], position: number) => {
    const moved = lines.toReversed().map((line) => `  ${line}`);
    const at = position % (lines.length + 1);
    expect(addedProblems(seen(lines), seen(moved))).toEqual([]);
    expect(addedProblems(seen(lines), seen(moved.toSpliced(at, 0, "bad new")))).toMatchObject([{ line: at + 1 }]);
  };
  fc.assert(fc.property(program, fc.nat(), holds), { seed: 1 });
});

test("a problem on a line that was reworded is still the old one", () => {
  expect(addedProblems(seen(["bad one"]), seen(["", "bad, reworded"]))).toEqual([]);
});

test("a long list is cut short", () => {
  expect(showProblems(seen(Array(25).fill("bad")).problems)).toMatch(/a:20: bad on line 20 \[R\]\n\[and 5 more\]$/);
});
