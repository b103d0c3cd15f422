import { expect, test } from "vitest";
import type { Clue } from "../../src/diagnose/clue.ts";
import { fuse } from "../../src/diagnose/fuse.ts";

const clue = (file: string, line: number | null, weight: number, more: Partial<Clue> = {}): Clue => ({
  file,
  line,
  weight,
  why: [`${weight}`],
  ...more,
});
const places = (clues: Clue[]) => fuse(clues).map(({ file, line }) => `${file}:${line}`);

test("clues to one line add up, with the weightiest reason first", () => {
  expect(fuse([clue("a.py", 1, 0.6), clue("b.py", 1, 0.3), clue("b.py", 1, 0.4)])[0]).toEqual({
    file: "b.py",
    line: 1,
    why: ["0.4", "0.3"],
  });
});

test("one block of lines does not crowd out other places", () => {
  const block = [10, 11, 12, 13].map((line) => clue("a.py", line, 1));
  expect(places([...block, clue("a.py", 80, 0.5), clue("b.py", 11, 0.4)]).slice(0, 3)).toEqual([
    "a.py:10",
    "a.py:80",
    "b.py:11",
  ]);
});

test("a frame is listed even beside another", () => {
  expect(places([clue("a.py", 1, 1), clue("a.py", 2, 0.5, { isExact: true })])).toEqual(["a.py:1", "a.py:2"]);
});

test("source comes before tests, and a file stands alone only when none of its lines does", () => {
  expect(
    places([clue("test_a.py", 1, 9), clue("a.py", 50, 0.1), clue("a.py", null, 1), clue("b.py", null, 0.01)]),
  ).toEqual(["a.py:50", "b.py:null", "test_a.py:1"]);
});

test("a clue to a file breaks a tie between lines", () => {
  expect(places([clue("a.py", 1, 0.5), clue("b.py", 1, 0.5), clue("b.py", null, 0.1)])).toEqual(["b.py:1", "a.py:1"]);
});
