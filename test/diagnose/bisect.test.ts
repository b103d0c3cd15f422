import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { breakingVersion, nextVersion, type VersionStatus } from "../../src/diagnose/bisect/search.ts";
import { type Files, git, repository, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { diagnosisOf, placesOf } from "./diagnosis-of.ts";

describe("the search through versions", () => {
  function search(history: VersionStatus[]) {
    const outcomes = new Map<number, VersionStatus>();
    for (
      let next = nextVersion(outcomes, history.length);
      next !== null;
      next = nextVersion(outcomes, history.length)
    ) {
      expect(outcomes.has(next)).toBe(false);
      outcomes.set(next, history[next - 1] ?? "unlike");
    }
    return { found: breakingVersion(outcomes), tries: outcomes.size };
  }
  const run = (outcome: VersionStatus, length: number): VersionStatus[] => Array(length).fill(outcome);

  test("finds the break in few tries, even where the feature is younger than the project", () => {
    fc.assert(
      fc.property(fc.nat(300), fc.nat(300), fc.nat(300), (failing, passing, older) => {
        const { found, tries } = search([...run("fails", failing), ...run("passes", passing), ...run("unlike", older)]);
        expect(found).toBe(passing > 0 ? failing : null);
        expect(tries).toBeLessThanOrEqual(17);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("in any history blames only a version that does not pass and whose parent does", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom<VersionStatus>("passes", "fails", "unlike")), (history) => {
        const { found } = search(history);
        if (found === null) return;
        expect(history[found]).toBe("passes");
        expect(history[found - 1]).not.toBe("passes");
      }),
      { seed: 1 },
    );
  });
});

describe("in a repository", () => {
  needs("bwrap");

  const GOOD = "rate() {\n  echo 20\n}\n";
  const BAD = GOOD.replace("20", "2");
  const CHECK = { "check.sh": ". ./tax.sh\n[ $(rate) = 20 ]\n" };
  const command = "sh check.sh";

  function commit(root: string, subject: string, files: Files) {
    writeFiles(root, files);
    git(root, "add", "--all");
    git(root, "commit", "--quiet", "--message", subject);
    return git(root, "rev-parse", "HEAD").trim();
  }

  test("today's check finds the commit that broke it, at the line where that change now stands", async () => {
    const root = repository({ "tax.sh": GOOD, ".env": "TOKEN=old1234old1234\n" });
    for (const day of [1, 2, 3]) commit(root, `Day ${day}`, { "notes.txt": `${day}\n` });
    const broke = commit(root, "Tidy the rate", { "tax.sh": BAD, ".env": "TOKEN=new1234new1234\n" });
    for (const day of [4, 5, 6]) commit(root, `Day ${day}`, { "tax.sh": `${"# tax\n".repeat(day)}${BAD}` });
    writeFiles(root, CHECK);
    const status = git(root, "status", "--porcelain", "--branch");

    const diagnosis = await diagnosisOf(root, { command });
    expect(diagnosis.culprit).toMatchObject({ commit: broke, subject: "Tidy the rate" });
    expect(diagnosis.culprit?.diff).toContain("-  echo 20\n+  echo 2\n");
    expect(placesOf(diagnosis)[0]).toBe("tax.sh:8");
    expect(JSON.stringify(diagnosis)).not.toContain("old1234");
    expect(git(root, "status", "--porcelain", "--branch")).toBe(status);
  });

  test("uncommitted work is blamed when HEAD passes", async () => {
    const root = repository({ "tax.sh": GOOD, ...CHECK });
    writeFiles(root, { "tax.sh": BAD });
    const diagnosis = await diagnosisOf(root, { command });
    expect(diagnosis.culprit?.commit).toBe("uncommitted");
    expect(placesOf(diagnosis)[0]).toBe("tax.sh:2");
  });

  test("a commit that only made the check stricter is not blamed", async () => {
    const root = repository({ "tax.sh": BAD, "check.sh": "true\n" });
    commit(root, "Check the rate", { ...CHECK, "notes.txt": "checked\n" });
    expect((await diagnosisOf(root, { command })).culprit).toBeNull();
  });

  test("a history that cannot be read costs only the bisect", async () => {
    const root = repository({ "tax.sh": GOOD, ...CHECK });
    const blob = git(root, "rev-parse", "HEAD:tax.sh").trim();
    commit(root, "Tidy the rate", { "tax.sh": BAD });
    rmSync(join(root, ".git/objects", blob.slice(0, 2), blob.slice(2)));
    const diagnosis = await diagnosisOf(root, { command, warnings: ["goes on without bisecting the history"] });
    expect(diagnosis.culprit).toBeNull();
    expect(diagnosis.suspects).not.toEqual([]);
  });

  test("a quick diagnosis of a check that names nothing runs nothing and indexes nothing", async () => {
    const root = repository({ "tax.sh": GOOD, ...CHECK });
    commit(root, "Tidy the rate", { "tax.sh": BAD });
    const diagnosis = await diagnosisOf(root, { command, effort: "quick" });
    expect(diagnosis.events).toEqual([]);
    expect(placesOf(diagnosis)).toEqual(["check.sh:null"]);
  });
});
