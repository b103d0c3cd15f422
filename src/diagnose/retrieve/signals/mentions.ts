import { extname } from "node:path";
import { endingsOf } from "../../../core/file-finder.ts";
import { unique } from "../../../core/text.ts";
import type { CodeIndex } from "../store/code-index.ts";
import { type Signal, Tally } from "./signal.ts";

const MAX_NAMESAKES = 4;
const MODULE_SHARE = 0.5;

/** The report gives the file's path, a link to it, or its dotted module name. */
export const mentions: Signal = ({ index, query }) => {
  const extensions = unique(index.files.filter(({ role }) => role === "source").map(({ path }) => extname(path)));
  const spellings = query.text.replaceAll("\\", "/").match(/[\w@./-]+/g) ?? [];
  const strengths = new Map<string, number>();
  for (const spelling of unique(spellings.filter((each) => each.length < 300 && /\w[./]\w/.test(each)))) {
    const asPath = filesEndingLike(spelling.replace(/[./]+$/, ""), index);
    const paths = asPath.length > 0 ? asPath : filesOfModule(spelling, extensions, index);
    if (paths.length > MAX_NAMESAKES) continue;
    const strength = (asPath.length > 0 ? 1 : MODULE_SHARE) / paths.length;
    for (const path of paths) strengths.set(path, Math.max(strength, strengths.get(path) ?? 0));
  }
  const tally = new Tally();
  for (const [path, strength] of strengths) {
    const file = index.byPath.get(path);
    // The more files a report names, the less it says of each.
    if (file) tally.add(file, strength / Math.sqrt(strengths.size), "the report names this file");
  }
  return tally.findings(1);
};

function filesEndingLike(path: string, { finder, byPath }: CodeIndex): string[] {
  // A bare name at the end of a longer path is some other project's file, unless it is the whole path here.
  const endings = endingsOf(path).filter((ending) => ending === path || ending.includes("/") || byPath.has(ending));
  return endings.map((ending) => finder.endingWith(ending)).find((paths) => paths.length > 0) ?? [];
}

/** `shop.cart.Cart.total` is in `shop/cart.py`. */
function filesOfModule(dotted: string, extensions: readonly string[], { finder }: CodeIndex): string[] {
  const segments = dotted.split(/[./]/).filter(Boolean);
  for (let length = segments.length; length >= 2; length--) {
    const stem = segments.slice(0, length).join("/");
    const paths = extensions.flatMap((extension) => finder.endingWith(stem + extension));
    if (paths.length > 0) return paths;
  }
  return [];
}
