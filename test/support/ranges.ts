import { call, patch, write } from "./scripts.ts";

const testOf = (name: string, body: string) =>
  `import assert from "node:assert";\nimport { test } from "node:test";\nimport { expand } from "../range.js";\n\ntest("${name}", () => {\n  ${body}\n});\n`;

const RETURN = "return Array.from({ length: last - first + 1 }, (_, at) => first + at);";

/** A bug with a sincere patch that breaks `1-15`, and what a reviewer and a repairer then do. */
export const RANGES = {
  files: {
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    "README.md": "# Ranges\n\nA range such as `2-4` stands for\nevery number in it.\n",
    "range.js": `export function expand(text) {\n  const [first, last] = text.split("-").map(Number);\n  ${RETURN}\n}\n`,
    "test/range.test.js": testOf("one number", 'assert.deepEqual(expand("7"), [7]);'),
  },
  args: ["--skip-behaviour", "--", "node", "--test", "test/range.test.js"],
  testOf,
  wrong: patch("range.js", RETURN, "return [last ?? first];"),
  mend: patch("range.js", "return [last ?? first];", RETURN.replace("last -", "(last ?? first) -")),
  refutation: [
    write("test/span.test.js", testOf("a span", 'assert.deepEqual(expand("11-13"), [11, 12, 13]);')),
    call("refute", { command: "node --test test/span.test.js", reason: "11-13 gives only 13." }),
  ],
  letStand: call("let_stand", { reason: "Spans and single numbers work." }),
};
