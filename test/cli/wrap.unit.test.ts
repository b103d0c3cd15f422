import fc from "fast-check";
import { expect, it } from "vitest";
import { hanging, padded } from "../../src/cli/wrap.ts";

it("breaks between words, under the line's own indent, and counts no colour code", () => {
  const label = "\x1b[2m0.3s\x1b[22m ";
  expect(hanging(label, "  likeliest: src/cart.js:6 (run by one test)\nnext", 32)).toBe(
    `${label}  likeliest: src/cart.js:6\n       (run by one test)\n     next`,
  );
});

it("keeps every word whole, and overruns only for a word that is too long", () => {
  const words = fc.array(fc.stringMatching(/^[a-z/.]{1,50}$/, { size: "medium" }), { minLength: 1 });
  fc.assert(
    fc.property(words, fc.integer({ min: 24, max: 100 }), (given, columns) => {
      const wrapped = hanging("  ", given.join(" "), columns);
      expect(wrapped.trim().split(/\s+/)).toEqual(given);
      expect(wrapped.split("\n").filter((line) => line.length > columns && line.trim().includes(" "))).toEqual([]);
    }),
    { seed: 1 },
  );
});

it("counts the columns that a terminal gives to wide characters, emoji and accents", () => {
  expect(hanging("价格.py ", "运费计算错误 在边界上 不对 again", 30)).toBe(
    "价格.py 运费计算错误 在边界上\n        不对 again",
  );
  expect(["价格", "🐛", "e\u0301", "longer"].map((text) => padded(text, 5))).toEqual([
    "价格 ",
    "🐛   ",
    "e\u0301    ",
    "longer",
  ]);
});
