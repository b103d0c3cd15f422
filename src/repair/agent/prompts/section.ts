import { codeBlock } from "../../../core/markdown.ts";
import type { Mask } from "../../../core/secrets/index.ts";
import { headAndTail } from "../../../core/text.ts";

/** A titled part of a message. `weight` is its claim on the room when not everything fits. */
export type Section = { title: string; text: string; weight: number };

/** Renders sections in about `bytes`. Short ones stay whole, and long ones share what is left by weight. */
export function fitSections(sections: readonly Section[], bytes: number, mask: Mask): string {
  // Masking comes first, because a key that is cut in two is no longer known for one.
  const present = sections.filter(({ text }) => text.trim()).map((it) => ({ ...it, text: mask(it.text) }));
  const sizeOf = ({ text }: Section): number => Buffer.byteLength(text);
  const allowed = new Map<Section, number>();
  let room = bytes - present.reduce((sum, { title }) => sum + title.length + 50, 0);
  let weights = present.reduce((sum, { weight }) => sum + weight, 0);
  for (const section of present.toSorted((a, b) => sizeOf(a) / a.weight - sizeOf(b) / b.weight)) {
    const share = Math.min(sizeOf(section), Math.max(MIN_BYTES, (room * section.weight) / weights));
    allowed.set(section, Math.floor((share / sizeOf(section)) * section.text.length));
    room -= share;
    weights -= section.weight;
  }
  return present.map((it) => `# ${it.title}\n${headAndTail(it.text, allowed.get(it) ?? 0).trimEnd()}`).join("\n\n");
}

/** Less than this of a section would tell nothing. */
const MIN_BYTES = 200;

/** Text from outside, fenced so that nothing in it can pass for darn's own words. */
export function quoted(text: string): string {
  return text.trim() ? codeBlock(text) : "";
}
