import { cpSync } from "node:fs";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { MASK } from "../../src/core/secrets/index.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { diagnosisOf, placesOf, variablesOf, withRunners } from "./diagnosis-of.ts";

needs("bwrap");

const FEES = `function fee(weight, express) {
  let cost = 5;
  if (weight > 10) cost += 3;
  // Express parcels cost more.
  if (express) cost -= 7;
  return cost;
}
`;
const TESTS = `
it("charges for weight", () => {
  assert.equal(fee(11, false), 8);
});
it("charges for speed", () => {
  const got = fee(11, true);
  assert.equal(got, 15);
});
`;
const REQUIRES = 'const assert = require("node:assert");\nconst { fee } = require("../fees.js");\n';
const IMPORTS = 'import assert from "node:assert";\nimport { fee } from "../fees.mjs";\n';
const COMMON_JS = {
  "package.json": "{}",
  "fees.js": `${FEES}module.exports = { fee };\n`,
  "test/fees.test.js": REQUIRES + TESTS,
};
const RUN_MOCHA = 'new Mocha().addFile("test/fees.test.js").run((failures) => (process.exitCode = failures));\n';
const modules = (runner: string) => ({
  "package.json": "{}",
  "fees.mjs": `export ${FEES}`,
  "test/fees.test.mjs": `import { it } from "${runner}";\n${IMPORTS}${TESTS}`,
});

test.each([
  ["node --test", modules("node:test")],
  [
    "node test/fees.test.js",
    { ...COMMON_JS, "test/fees.test.js": `const { it } = require("node:test");\n${REQUIRES}${TESTS}` },
  ],
  ["node_modules/.bin/mocha", COMMON_JS],
  ["node run.js", { ...COMMON_JS, "run.js": `const Mocha = require("mocha");\n${RUN_MOCHA}` }],
  ["node run.mjs", { ...COMMON_JS, "run.mjs": `import Mocha from "mocha";\n${RUN_MOCHA}` }],
  ["node_modules/.bin/jest", COMMON_JS],
  ["node_modules/.bin/vitest run --no-cache", modules("vitest")],
])(
  "`%s` gives the branch that only the failing test takes, and that test's variables",
  { tags: "slow" },
  async (command, files) => {
    const diagnosis = await diagnosisOf(withRunners(plainFolder(files)), { command });
    expect(placesOf(diagnosis)[0]).toMatch(/^fees\.m?js:5$/);
    expect(diagnosis.suspects[0]?.why).toContain("run by 1 failing test and 0 of 1 passing test");
    expect(variablesOf(diagnosis)).toEqual({ got: "1" });
  },
);

test("a crash gives the variables of the error that ended it, not of one that was caught", async () => {
  const root = plainFolder({
    "main.js": `class Cart {
  items = [];
  first(apiKey, options) {
    for (const index of [0]) return this.items[index].price;
  }
}
try { JSON.parse("{"); } catch {}
process.on("exit", () => { try { null.x; } catch {} });
new Cart().first("abc", { unit: "EUR", password: "hunter" + 2 });
`,
  });
  const diagnosis = await diagnosisOf(root, { command: "node main.js", effort: "quick" });
  expect(placesOf(diagnosis)[0]).toBe("main.js:4");
  expect(variablesOf(diagnosis)).toEqual({
    this: "Cart { items: [] }",
    index: "0",
    apiKey: MASK,
    options: `{ unit: 'EUR', password: ${MASK} }`,
  });
});

test("a crash in compiled code that git ignores is placed in its source", async () => {
  const source =
    "type Cart = {\n  prices: number[];\n};\n\nfunction first(cart: Cart) {\n  return cart.prices[0].toFixed();\n}\nfirst({ prices: [] });\n";
  const { code, map } = transformSync(source, { loader: "ts", sourcemap: "external", sourcefile: "../src/cart.ts" });
  const root = plainFolder({
    ".gitignore": "dist/\n",
    "src/cart.ts": source,
    "dist/cart.js": `${code}//# sourceMappingURL=cart.js.map\n`,
    "dist/cart.js.map": map,
  });
  const diagnosis = await diagnosisOf(root, { command: "node dist/cart.js" });
  expect(placesOf(diagnosis)[0]).toBe("src/cart.ts:6");
  expect(variablesOf(diagnosis)).toEqual({ cart: "{ prices: [] }" });
  expect(Object.keys(diagnosis.lineScores)).toEqual(["src/cart.ts"]);
});

test("a hang is placed at the loop that spins, with its variables", { tags: "slow" }, async () => {
  const root = plainFolder({
    "main.js":
      "function halve(low, high) {\n  const start = low;\n\n  while (low < high) {\n    low = (low + high) >> 1;\n  }\n}\nhalve(0, 9);\n",
  });
  const diagnosis = await diagnosisOf(root, { command: "node main.js", timeout: 1, effort: "quick" });
  expect(placesOf(diagnosis)[0]).toBe("main.js:4");
  expect(variablesOf(diagnosis)).toMatchObject({ low: "8", high: "9" });
  expect(diagnosis.notes[0]?.title).toBe("Where it hangs");
});

test("a program that a test starts counts as part of that test", { tags: "slow" }, async () => {
  const root = plainFolder({
    "cli.js": `${FEES}console.log(fee(11, process.argv[2] === "fast"));\n`,
    "cli.test.js": `const { it } = require("node:test");
const assert = require("node:assert");
const fee = (_, fast) => Number(require("node:child_process").execSync(\`node cli.js \${fast ? "fast" : ""}\`));
${TESTS}`,
  });
  const { suspects } = await diagnosisOf(root, { command: "node --test" });
  expect(suspects[0]).toMatchObject({
    file: "cli.js",
    line: 5,
    why: expect.arrayContaining(["run by 1 failing test and 0 of 1 passing test"]),
  });
});

test("code that a loader rewrote without a source map gets no coverage rather than wrong lines", async () => {
  const root = plainFolder({
    "fees.js": `${FEES}module.exports = fee;\n`,
    "main.js": `require.extensions[".js"] = (module, file) =>
  module._compile("\\n".repeat(50) + require("node:fs").readFileSync(file), file);
require("node:assert").equal(require("./fees.js")(1, true), 12);
`,
  });
  expect(Object.keys((await diagnosisOf(root, { command: "node main.js" })).lineScores)).toEqual(["main.js"]);
});

test("words that the passing tests have too do not outweigh coverage, and a constant does not outrank its use", async () => {
  const root = plainFolder({});
  cpSync("examples/cart", root, { recursive: true });
  const diagnosis = await diagnosisOf(root, { command: "node --test", effort: "quick" });
  expect(placesOf(diagnosis)[0]).toBe("src/cart.js:10");
});
