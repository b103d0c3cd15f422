import { expect, it } from "vitest";
import { repository } from "../../support/project.ts";
import { needs } from "../../support/tools.ts";
import { retrieval, SHOP } from "./shop.ts";

needs("bwrap");

const filesIn = (map: string) => map.split("\n").filter((line) => /^\S/.test(line));

it("starts at the focus, followed by what it imports", async () => {
  const { map } = await retrieval(repository(SHOP));
  expect((await map(["shop/cart.py"], 1000)).split("\n").slice(0, 7)).toEqual([
    "shop/cart.py",
    "  3: class Cart  # A basket of goods.",
    "    6: def add(self, item)",
    "    9: def total(self, coupon)",
    "shop/pricing.py",
    "  1: def round_cents(amount)",
    "  4: def apply_coupon(amount, coupon)  # Takes the discount off an amount.",
  ]);
});

it("follows the focus with the files that import it", async () => {
  const { map } = await retrieval(repository({ ...SHOP, "shop/till.py": "from .shipping import postage\n" }));
  expect(filesIn(await map(["shop/shipping.py"], 1000)).slice(0, 2)).toEqual(["shop/shipping.py", "shop/till.py"]);
});

it("shows every source file that fits when there is no focus, or an unknown one", async () => {
  const { map } = await retrieval(repository(SHOP));
  const sources = ["lib/invoice.lua", "shop/cart.py", "shop/pricing.py", "shop/shipping.py", "web/session.js"];
  expect(filesIn(await map([], 300)).sort()).toEqual(sources);
  expect(await map(["../outside.py"], 300)).toBe(await map([], 300));
});

it("keeps to any budget, and never shows a method without its class", async () => {
  const { map } = await retrieval(repository(SHOP));
  for (const tokens of [0, 5, 20, 35, 60, 100, 150]) {
    const text = await map(["shop/cart.py"], tokens);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(3 * tokens);
    expect(text.includes("class Cart")).toBe(tokens >= 20);
    expect(tokens < 20 && text.includes("def ")).toBe(false);
  }
});
