import { expect } from "vitest";
import { assumesNothing } from "../../src/verify/checks/no-assumptions.ts";
import { Original } from "../../src/verify/original.ts";
import { isGreen } from "../../src/verify/results.ts";
import { Submission } from "../../src/verify/submission.ts";
import type { Files } from "../support/project.ts";
import { patchOf, verifierFor } from "./support.ts";

/** Pieces of the first file, each followed by what replaces it. Every edit makes the command pass. */
type Edit = string[];
export type Case = { files: Files; command?: string; forced?: Edit[]; chosen?: Edit[] };

export async function expectOnlyForcedToHold({ files, command, forced = [], chosen = [] }: Case) {
  const options = await verifierFor(files, command ?? null);
  const { workspace, failure } = options;
  const [[path, text] = ["", ""]] = Object.entries(files);
  if (!failure) throw new Error("no failure");
  const original = new Original(options);
  for (const edit of [...forced, ...chosen]) {
    const edited = edit.reduce(
      (now, piece, at) => (at % 2 ? now : now.replace(piece, () => edit[at + 1] ?? "")),
      `${text}`,
    );
    const submission = await Submission.of(patchOf(workspace, { [path]: edited }), original);
    expect.soft(isGreen((await submission.judgedRun(failure)).run), edited).toBe(true);
    const outcome = await assumesNothing(submission, failure);
    expect
      .soft(outcome?.status, `${edited}${outcome?.facts.assumptions}`)
      .toBe(forced.includes(edit) ? "passed" : "failed");
  }
}
