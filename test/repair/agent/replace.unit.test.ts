import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { replaceAll, replaceOnce } from "../../../src/repair/agent/edit/replace.ts";

const edited = (text: string, old: string, fresh: string) => replaceOnce(text, old, fresh).text;

describe("line endings", () => {
  it("matches LF text in a CRLF file, and gives new lines their neighbours' ending", () => {
    expect(edited("a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb")).toBe("a\r\nx\r\nb\r\nc\r\n");
  });

  it("leaves each line of a mixed file its own ending", () => {
    expect(edited("a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nB\nc")).toBe("a\r\nB\nc\r\nd\n");
  });

  it("changes the end of the file only when the edit covers it", () => {
    expect(edited("a\nb", "a", "A")).toBe("A\nb");
    expect(edited("a\r\nb", "b", "b\nc")).toBe("a\r\nb\r\nc");
    expect(edited("a\nb", "b", "b\n")).toBe("a\nb\n");
    expect(edited("a\nb\n", "b\n", "")).toBe("a\n");
  });

  it("keeps the endings and byte order mark of a file that is rewritten whole", () => {
    expect(replaceAll("\uFEFFa\r\nb\r\n", "a\nB\nc\n")).toBe("\uFEFFa\r\nB\r\nc\r\n");
  });
});

it("matches line 1 without its byte order mark, and keeps exactly one", () => {
  expect(edited("\uFEFFimport a\nb\n", "import a", "import z")).toBe("\uFEFFimport z\nb\n");
  expect(edited("\uFEFFimport a\n", "\uFEFFimport a", "\uFEFFimport z")).toBe("\uFEFFimport z\n");
});

it("writes dollar patterns and backslashes as sent", () => {
  expect(edited("x = 1\n", "1", "$$ $& $' $1 \\n")).toBe("x = $$ $& $' $1 \\n\n");
  expect(replaceAll("x = 1\n", "$$ $& $' $1 \\n\n")).toBe("$$ $& $' $1 \\n\n");
  expect(edited("    x = 1\n", "  x = 1", "  $&\n  $$")).toBe("    $&\n    $$\n");
});

describe("slips of indentation", () => {
  it.each([
    [
      "spaces for tabs",
      "def f():\n\tif a:\n\t\treturn 1\n",
      "    if a:\n        return 1",
      "    if a:\n        if b:\n            go()\n        return 2",
      "def f():\n\tif a:\n\t\tif b:\n\t\t\tgo()\n\t\treturn 2\n",
    ],
    [
      "spaces for tabs, on one line",
      "def f():\n\treturn 1\n",
      "    return 1",
      "    if a:\n        return 0\n    return 1",
      "def f():\n\tif a:\n\t\treturn 0\n\treturn 1\n",
    ],
    ["tabs for spaces", "f {\n  a\n}\n", "\ta", "\tif {\n\t\ta\n\t}", "f {\n  if {\n    a\n  }\n}\n"],
    [
      "a block sent flush left",
      "class A:\n    def f():\n        return 1\n",
      "def f():\n    return 1",
      "def f():\n    x = 2\n    return x",
      "class A:\n    def f():\n        x = 2\n        return x\n",
    ],
    [
      "one line sent flush left",
      "def f():\n    return 1\n",
      "return 1",
      "if a:\n    return 0\nreturn 1",
      "def f():\n    if a:\n        return 0\n    return 1\n",
    ],
    [
      "none, where later lines carry their own",
      "def f():\n    return 1\n",
      "return 1",
      "x = 1\n    return 1",
      "def f():\n    x = 1\n    return 1\n",
    ],
    [
      "none, where a function is added below",
      "def f():\n    return 1\n",
      "return 1",
      "return 1\n\ndef g():\n    pass",
      "def f():\n    return 1\n\ndef g():\n    pass\n",
    ],
  ])("lands an edit with %s", (_, text, old, fresh, expected) => {
    expect(edited(text, old, fresh)).toBe(expected);
  });

  it("uses leniency only to find the place", () => {
    const text = "a = “x”  \nif b:  \n  c = ‘y’\n  d = 1\nz = “q” \n";
    expect(edited(text, "if b:\n  c = 'y'\n  d = 1", "if b:\n  c = 'y'\n  d = 2")).toBe(text.replace("1", "2"));
  });
});

describe("refusals", () => {
  it("names the lines of two matches, exact or lenient", () => {
    expect(() => edited("x = 1\ny\nx = 1\n", "x = 1", "x = 2")).toThrow("lines 1, 3");
    expect(() => edited("\ta\n\tb\n\t\ta\n\t\tb\n", "  a\n  b", "c")).toThrow("lines 1, 3");
  });

  it("shows the nearest real lines", () => {
    expect(() => edited("one\nreturn total / count\nthree\n", "return total / cnt", "x")).toThrow(
      "2|return total / count",
    );
  });

  it("says when the change is already there", () => {
    expect(() => edited("a\nreturn first + second\n", "return first - second", "return first + second")).toThrow(
      "already there, at line 2",
    );
  });
});

it("changes nothing outside the place, whatever the file", () => {
  const line = fc.tuple(fc.string({ unit: fc.constantFrom(..."ab \t$é中😀") }), fc.constantFrom("\n", "\r\n"));
  const lines = fc.array(line, { maxLength: 6 }).map((parts) => parts.flat().join(""));
  const word = fc.string({ unit: fc.constantFrom(..."xyz$&\\"), minLength: 1 });
  const property = fc.property(fc.constantFrom("", "\uFEFF"), lines, lines, word, (bom, above, below, fresh) => {
    expect(edited(`${bom}${above}<OLD>${below}`, "OLD", fresh)).toBe(`${bom}${above}<${fresh}>${below}`);
    expect(replaceAll(`${bom}${above}!`, `${above.replaceAll("\r", "")}!`)).toBe(`${bom}${above}!`);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
