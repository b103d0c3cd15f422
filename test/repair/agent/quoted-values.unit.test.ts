import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { withQuotedValuesRead } from "../../../src/core/quoted-values.ts";

const INPUT = z
  .object({
    text: z.string(),
    offset: z.int().min(1),
    all: z.boolean(),
    edits: z.array(z.object({ line: z.number(), new: z.string() })),
  })
  .partial();

test.each([
  [
    { offset: "2", text: "2" },
    { offset: 2, text: "2" },
  ],
  [
    { all: "False", text: "true" },
    { all: false, text: "true" },
  ],
  [{ edits: '[{"line": " 3", "new": "[1.0]"}]' }, { edits: [{ line: 3, new: "[1.0]" }] }],
])("%j is read as %j", (given, read) => {
  const before = structuredClone(given);
  expect(INPUT.parse(withQuotedValuesRead(INPUT, given))).toEqual(read);
  expect(given).toEqual(before);
});

test.each([{ offset: "two" }, { offset: "" }, { offset: "2.5" }, { offset: "0" }, { all: "null" }, { text: 1 }])(
  "%j is still refused",
  (given) => {
    expect(INPUT.safeParse(withQuotedValuesRead(INPUT, given)).success).toBe(false);
  },
);

test("any input gets an answer, and its text is never changed", () => {
  const value = fc.oneof(fc.jsonValue(), fc.json());
  const holds = (given: { text: unknown }) => {
    expect(withQuotedValuesRead(INPUT, given)).toMatchObject({ text: given.text });
  };
  fc.assert(fc.property(fc.record({ text: fc.json(), offset: value, all: value, edits: value }), holds), { seed: 1 });
});
