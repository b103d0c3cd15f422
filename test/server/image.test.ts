import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the image's build is shown all that the package ships", () => {
  const { files } = JSON.parse(readFileSync("package.json", "utf8")) as { files: string[] };
  const admitted = readFileSync(".dockerignore", "utf8").split("\n");
  expect(files.filter((name) => name !== "dist" && !name.startsWith("!") && !admitted.includes(`!${name}`))).toEqual(
    [],
  );
});
