import fc from "fast-check";
import { expect, it } from "vitest";
import { type FileState, overlayPatch, type Patch } from "../../src/core/patch.ts";
import type { TranscriptEntry } from "../../src/repair/agent/transcript.ts";
import { decode, encode } from "../../src/store/format.ts";
import { EntryPacker } from "../../src/store/stored-entries.ts";

function entryWith(work: Patch | undefined, patch?: Patch): TranscriptEntry {
  const attempt = patch && { summary: "", verdict: "not-fixed" as const, reason: "", checks: [], patch };
  return { type: "result", result: { id: "1", name: "patch_file", ok: true, output: "" }, work, attempt };
}

const state = fc.option(
  fc.record({
    kind: fc.constantFrom("file", "executable", "symlink"),
    bytes: fc.array(fc.constantFrom(0, 97, 255), { maxLength: 5 }).map((bytes) => Buffer.from(bytes)),
  }),
);
const patch = fc
  .uniqueArray(fc.record({ path: fc.constantFrom("a", "b", "c/d"), before: state, after: state }), {
    selector: ({ path }) => path,
  })
  .map((changes) => overlayPatch([], changes));
const maybe = fc.option(patch, { nil: undefined });

it("gives back every entry, whichever threads wrote them, also after some that format 1 kept whole", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("main", "main/1.1", "main/1.2", "main+1"), maybe, maybe));
  const check = fc.property(steps, steps, (old, fresh) => {
    const [writer, reader] = [new EntryPacker(), new EntryPacker()];
    const whole = old.map(([thread, ...patches]) => ({ thread, entry: entryWith(...patches) }));
    for (const stored of whole) writer.unpack(stored);
    const packed = fresh.map(([thread, ...patches]) => writer.pack(thread, entryWith(...patches)));
    expect([...whole, ...packed].map((stored) => reader.unpack(decode(encode(stored))))).toEqual(
      [...old, ...fresh].map(([, ...patches]) => entryWith(...patches)),
    );
  });
  fc.assert(check, { seed: 14 });
});

it("keeps a file once, and of each later edit only what changed", () => {
  const file = (edits: number): FileState => ({
    kind: "file",
    bytes: Buffer.from("x".repeat(edits) + "\n".repeat(40_000)),
  });
  const packer = new EntryPacker();
  let work: Patch = [];
  const sizes = Array.from({ length: 200 }, (_, step) => {
    work = overlayPatch(work, [{ path: `m${step % 50}.js`, before: file(0), after: file(step + 1) }]);
    return encode(packer.pack(step < 199 ? "main" : "main/200.1", entryWith(work, work))).length;
  });
  expect(Math.max(...sizes.slice(0, 50))).toBeLessThan(55_000);
  expect(Math.max(...sizes.slice(50))).toBeLessThan(600);
});
