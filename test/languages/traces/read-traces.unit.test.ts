import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTraces } from "../../../src/languages/traces.ts";
import { eachLine, PASTED_FORMS } from "./pasted-forms.ts";

const SAMPLES = new URL("samples/", import.meta.url);
const sample = (name: string) => readFileSync(new URL(`${name}.txt`, SAMPLES), "utf8");

/** Each trace as its type and its places, without the frames of runtimes. */
function outline(text: string) {
  return readTraces(text).map(({ errorType, frames }) => {
    const own = frames.filter(({ file }) => !/^(\/usr|\/rustc|jdk|java)\//.test(file));
    return [errorType, ...own.map(({ file, line }) => `${file.split(/[\\/]/).at(-1)}:${line}`)].join(" ").trim();
  });
}

const PYTEST = [
  "ZeroDivisionError cart.py:2 cart.py:7",
  "ValueError cart.py:9 test_cart.py:4",
  "AssertionError test_cart.py:7",
];
const OUTLINES: Record<string, string[]> = {
  "python-chained": ["ZeroDivisionError cart.py:2 cart.py:7", "ValueError cart.py:9 main.py:3"],
  "python-group": ["ExceptionGroup g.py:8", "ZeroDivisionError cart.py:2 g.py:5", "TypeError cart.py:2 g.py:5"],
  "python-syntax": ["SyntaxError bad.py:1 use.py:1"],
  ipython: ["ZeroDivisionError cart.py:2 cart.py:7", "ValueError cart.py:9 Cell In[1]:2"],
  "pytest-long": PYTEST,
  "pytest-short": PYTEST,
  "pytest-line": ["ValueError cart.py:9", "test_cart.py:7"],
  "node-cause": ["TypeError cart.js:2 cart.js:7 main.mjs:3", "Error cart.js:9 main.mjs:3"],
  "node-syntax": ["SyntaxError bad.js:2"],
  "node-tap": ["TypeError cart.js:2 node.test.js:6"],
  "node-spec": ["TypeError cart.js:2 node.test.js:6"],
  jest: ["TypeError cart.js:2 cart.test.js:5"],
  mocha: ["TypeError cart.js:2 cart.test.js:5"],
  vitest: ["TypeError cart.js:2 v.test.mjs:5"],
  "go-test": ["panic cart.go:4 cart_test.go:10", "cart_test.go:6"],
  "rust-panic": ["panic main.rs:2 main.rs:6"],
  java: [
    "java.lang.IndexOutOfBoundsException Cart.java:5 Cart.java:10",
    "java.lang.IllegalStateException Cart.java:12",
  ],
  ruby: ["ZeroDivisionError cart.rb:3 cart.rb:3 cart.rb:7 main.rb:2"],
  "ruby-syntax": ["SyntaxError bad.rb:2 use.rb:1", "bad.rb:2"],
  minitest: ["ZeroDivisionError cart.rb:3 cart.rb:3 cart.rb:7 cart_test.rb:5", "cart_test.rb:9"],
  rspec: ["ZeroDivisionError cart.rb:3 cart.rb:3 cart.rb:7 cart_spec.rb:3", "cart_spec.rb:4"],
  bash: ["total.sh:2"],
  eslint: ["cart.js:13"],
  gcc: ["cart.c:2"],
  javac: ["Tax.java:3"],
  mypy: ["tax.py:2"],
  ruff: ["F821 tax.py:2"],
  rustc: ["E0308 lib.rs:2"],
  tsc: ["TS2322 cart.ts:1"],
};

test("every sample has an expected outline", () => {
  const names = readdirSync(SAMPLES).flatMap((name) => /^(.*)\.txt$/.exec(name)?.[1] ?? []);
  expect(names.sort()).toEqual(Object.keys(OUTLINES).sort());
});

describe.each(Object.entries(OUTLINES))("the output of %s", (name, expected) => {
  test("gives its errors, causes first and innermost frame first", () => {
    expect(outline(sample(name))).toEqual(expected);
  });

  test("gives the same in every pasted form", () => {
    for (const [form, paste] of Object.entries(PASTED_FORMS)) {
      expect.soft(outline(paste(sample(name))), form).toEqual(expected);
    }
  });
});

test("a trace reads the same after a logger, a CI service and an editor have each had it", () => {
  const { timestamps, "Docker Compose": compose, "a quotation": quote, CRLF, colours } = PASTED_FORMS;
  const layers = [colours, compose, timestamps, PASTED_FORMS["typographic quotes"], quote, quote, CRLF];
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(OUTLINES)), fc.subarray(layers), (name, chosen) => {
      expect(outline(chosen.reduce((text, paste) => paste(text), sample(name)))).toEqual(OUTLINES[name]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a stack trace is found behind a prefix that darn has never seen", () => {
  const names = fc.constantFrom("python-chained", "node-cause", "java", "rust-panic", "mocha");
  fc.assert(
    fc.property(names, fc.stringMatching(/^[<{~][a-z =]{1,12}[>}~] $/), (name, prefix) => {
      expect(outline(eachLine((line) => prefix + line)(sample(name)))).toEqual(OUTLINES[name]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  ["python-chained", "division by zero", "mean", "return sum(prices) / len(prices)"],
  ["python-group", "many (2 sub-exceptions)", null, 'raise ExceptionGroup("many", errors)'],
  ["ipython", "division by zero", "mean", "return sum(prices) / len(prices)"],
  ["pytest-long", "division by zero", "mean", "return sum(prices) / len(prices)"],
  ["pytest-short", "division by zero", "mean", "return sum(prices) / len(prices)"],
  ["node-tap", "Cannot read properties of undefined (reading 'price')", "first", null],
  ["vitest", "Cannot read properties of undefined (reading 'price')", "first", null],
  ["node-syntax", "Unexpected token ';'", null, "const b = (;"],
  ["rust-panic", "index out of bounds: the len is 0 but the index is 0", "first", null],
  ["rustc", "mismatched types", null, null],
  ["tsc", "Type 'string' is not assignable to type 'number'.", null, null],
])("%s gives its message, function and code", (name, message, functionName, code) => {
  const [trace] = readTraces(sample(name));
  expect(trace?.message).toBe(message);
  expect(trace?.frames[0]).toMatchObject({ functionName, code });
});

test.each([
  ["at f (C:\\Users\\Ada Byron\\new shop\\cart.js:2:3)", "C:\\Users\\Ada Byron\\new shop\\cart.js"],
  ["at /home/ada/my shop/cart.js:2:3", "/home/ada/my shop/cart.js"],
  ["at f (/srv/app/(shop)/cart.js:2:3)", "/srv/app/(shop)/cart.js"],
  ["at async f (file:///home/ada/my%20shop/cart.mjs?v=2:2:3)", "/home/ada/my shop/cart.mjs"],
  ["at file:///C:/shop/cart.mjs:2:3", "C:/shop/cart.mjs"],
  ['File "C:\\new shop\\tax.py", line 2, in f', "C:\\new shop\\tax.py"],
])("the path in `%s` is read whole", (line, file) => {
  expect(readTraces(`  ${line}\n`)[0]?.frames).toMatchObject([{ file, line: 2 }]);
});

test("a Python error need not be called Error", () => {
  const text =
    'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nshop.Cart.DoesNotExist: no cart\n';
  expect(readTraces(text)).toMatchObject([{ errorType: "shop.Cart.DoesNotExist", message: "no cart" }]);
});

test("each failed Jest expectation is a trace of its own", () => {
  const failure = (line: number) =>
    `  ● adds\n\n    expect(received).toBe(expected) // Object.is equality\n\n    > ${line} |   expect(sum).toBe(two)\n\n      at Object.toBe (a.test.js:${line}:9)\n`;
  expect(outline(failure(3) + failure(7))).toEqual(["a.test.js:3", "a.test.js:7"]);
});

test("warnings, notes and prose are no traces", () => {
  const text =
    "a.py:3: DeprecationWarning: old\na.c:1:2: warning: unused\nI get a TypeError: see cart.js:12 at 10:30:00\n";
  expect(readTraces(text)).toEqual([]);
});

test("megabytes of near misses are read without backtracking", () => {
  const pieces = [
    "a",
    " ",
    "a.",
    "a.py:1",
    'File "',
    "at (/",
    "E ",
    "\\n at ",
    "> ",
    "\t",
    "1:",
    "_",
    "\n",
    "Error: ",
    "a.js:1:1 ",
  ];
  for (const piece of pieces) {
    const text = `a.py:1 a.js:1 a.go:1 a.rs:1 a.java:1 --> ${piece.repeat(300_000 / piece.length)}`;
    expect(readTraces(text).length, piece).toBeLessThan(2);
  }
});
