/** @module-tag slow */
import { expect, test } from "vitest";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { diagnosisOf } from "./diagnosis-of.ts";

needs("bwrap", "go");

test("Go's tests rank the block that only the failing one runs", async () => {
  const root = plainFolder({
    "go.mod": "module example.com/post\n\ngo 1.20\n",
    "fees/fees.go":
      "package fees\n\nfunc Fee(express bool) int {\n\tcost := 5\n\tif express {\n\t\tcost -= 7\n\t}\n\treturn cost\n}\n",
    "fees/fees_test.go": `package fees

import "testing"

func TestSlow(t *testing.T) {
	if Fee(false) != 5 {
		t.Error("wrong")
	}
}

func TestFast(t *testing.T) {
	if Fee(true) != 12 {
		t.Error("wrong")
	}
}
`,
  });
  const { suspects, lineScores } = await diagnosisOf(root, { command: "go test ./..." });
  expect(suspects[0]).toMatchObject({
    file: "fees/fees.go",
    why: expect.arrayContaining(["run by 1 failing test and 0 of 1 passing test"]),
  });
  expect(lineScores["fees/fees.go"]).toMatchObject({ 6: 1, 8: expect.closeTo(Math.SQRT1_2) });
});
