import { expect, it } from "vitest";
import { snapshotOf } from "../support/snapshot.ts";

const file = (text: string) => ({ kind: "file" as const, bytes: Buffer.from(text) });

it("adds pasted files to a new snapshot, and leaves the first as it was", () => {
  const first = snapshotOf({ "notes.txt": "é" });
  const second = first.withPasted([first.change("app/main.py", Buffer.from("pass\n"))]);
  expect([[...first.files], [...first.folders], first.pasted.size]).toEqual([["notes.txt"], [], 0]);
  expect([[...second.pasted], [...second.folders]]).toEqual([["app/main.py"], ["app"]]);
  expect([second.text("app/main.py"), second.sizeOf("notes.txt")]).toEqual(["pass\n", 2]);
});

it("takes a patch out together with the folders that only it filled", () => {
  const now = snapshotOf({ "a.py": "new", "added/b.py": "", "built/c.py": "" });
  const patch = [
    { path: "a.py", before: file("old"), after: file("new") },
    { path: "added/b.py", before: null, after: file("") },
    { path: "built/c.py", before: null, after: file("") },
    { path: "gone/d.py", before: file("d"), after: null },
  ];
  const earlier = now.rewound(patch, { ignoredFiles: [], ignoredFolders: ["built/output"] });
  expect([...earlier.files].map((path) => earlier.text(path))).toEqual(["old", "d"]);
  expect([[...earlier.folders], earlier.isRewound]).toEqual([["built", "gone"], true]);
  expect([now.text("a.py"), now.isRewound]).toEqual(["new", false]);
});
