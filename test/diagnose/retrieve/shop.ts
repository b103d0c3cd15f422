import { join } from "node:path";
import { answerQuestion, rankByText, repositoryMap } from "../../../src/diagnose/retrieve/index.ts";
import { tempFolder } from "../../support/project.ts";
import { openWorkspace } from "../../support/workspace.ts";

export const SHOP = {
  "README.md": "# Shop\nA cart with coupons, shipping and invoices.\n",
  "shop/__init__.py": "",
  "shop/cart.py": `from .pricing import apply_coupon

class Cart:
    """A basket of goods."""

    def add(self, item):
        self.items.append(item)

    def total(self, coupon):
        return apply_coupon(sum(self.items), coupon)
`,
  "shop/pricing.py": `def round_cents(amount):
    return round(amount, 2)

def apply_coupon(amount, coupon):
    """Takes the discount off an amount."""
    if coupon.expired:
        raise ValueError("this voucher can no longer be redeemed")
    return round_cents(amount * coupon.percent)
`,
  "shop/shipping.py": `def postage(weight):
    # 根据重量计算运费
    return weight * 2
`,
  "web/session.js": `function openSession(user) {
  return { user };
}

function refreshAccessToken(session) {
  return session.renew();
}
`,
  "lib/invoice.lua": "local Invoice = {}\nfunction Invoice:due_date()\n  return self.issued + 30\nend\n",
  "tests/test_pricing.py": `from shop.pricing import apply_coupon

def test_coupon_discount():
    assert apply_coupon(100, coupon) == 90  # the coupon gives a discount
`,
};

/** The three ways in, on one workspace and one cache. */
export async function retrieval(root: string, cacheDir = join(tempFolder(), "cache"), extra = {}) {
  const options = { workspace: await openWorkspace(root), cacheDir, ...extra };
  const rank = (text: string, limit = 5) => rankByText({ ...options, text, limit });
  return {
    ...options,
    rank,
    first: async (text: string) => (await rank(text))[0],
    answer: (question: string, limit = 3) => answerQuestion({ ...options, question, limit }),
    map: (focus: string[], tokens: number) => repositoryMap({ ...options, focus, tokens }),
  };
}
