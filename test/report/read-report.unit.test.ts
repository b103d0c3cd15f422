import { truncateSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { readReport } from "../../src/report/index.ts";
import { PASTED_FORMS } from "../languages/traces/pasted-forms.ts";
import { plainFolder } from "../support/project.ts";

const TRACE = `Traceback (most recent call last):
  File "/app/shop/cart.py", line 2, in mean
    return sum(prices) / len(prices)
ZeroDivisionError: division by zero`;
const ISSUE = `# Le café → crash

\`\`\`python
def greet(name):
\tprint("“hello”\\n", name)
>>> greet(1)
\`\`\`

${TRACE}`;

describe("a short report", () => {
  test("keeps its pasted code exactly", async () => {
    const { text, traces } = await readReport({ text: ISSUE });
    expect(text).toBe(ISSUE);
    expect(traces).toMatchObject([
      { errorType: "ZeroDivisionError", frames: [{ file: "/app/shop/cart.py", line: 2 }] },
    ]);
  });

  test("reads the same with a byte order mark, CRLF and colours, wherever its stream is cut", async () => {
    const bytes = Buffer.from(`\ufeff${PASTED_FORMS.colours(ISSUE).replaceAll("\n", "\r\n")}\r\n\r\n`);
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
        const stream = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
        expect(await readReport({ stream })).toEqual(await readReport({ text: ISSUE }));
      }),
      { seed: 1 },
    );
  });

  test("loses the prefixes of a log, and keeps the indentation behind them", async () => {
    expect((await readReport({ text: PASTED_FORMS.timestamps(TRACE) })).text).toBe(TRACE);
  });

  test("shows a trace in a JSON log line as lines", async () => {
    expect((await readReport({ text: PASTED_FORMS["a JSON log line"](TRACE) })).text).toContain(`\n${TRACE}\n`);
  });

  test("keeps times that are data", async () => {
    const text = "These sort wrongly:\n09:15:02 tea\n10:00:00 lunch";
    expect((await readReport({ text })).text).toBe(text);
  });

  test("keeps words of any script when PowerShell saved it as UTF-16", async () => {
    const stream = Readable.from([Buffer.from("\ufeff优惠券过期：café, ошибка\r\n", "utf16le")]);
    expect((await readReport({ stream })).text).toBe("优惠券过期：café, ошибка");
  });

  test("gives its trace when PowerShell saved it as UTF-16", async () => {
    const stream = Readable.from([Buffer.from(`\ufeff${TRACE.replaceAll("\n", "\r\n")}`, "utf16le")]);
    expect((await readReport({ stream })).traces).toEqual((await readReport({ text: TRACE })).traces);
  });
});

describe("a long log", () => {
  const noise = (line: (index: number) => string, count = 20_000) =>
    Array.from({ length: count }, (_, index) => line(index)).join("\n");
  const word = (index: number) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");

  test.each([
    ["ordinary lines", (index: number) => `Downloading package-${index}`],
    ["different errors", (index: number) => `ERROR cannot reach ${word(index)}`],
    ["warnings", (index: number) => `lib/${word(index)}.py:${index}: DeprecationWarning: old`],
    ["a logger's own places", (index: number) => `server.go:${index % 500}: served ${word(index)}`],
  ])("is reduced to its start, its failure and its end among %s", async (_, line) => {
    const log = PASTED_FORMS.timestamps(`Run the tests\n${noise(line)}\n${TRACE}\n${noise(line)}\nExit status 1`);
    const { text, traces } = await readReport({ text: log });
    expect(traces[0]).toMatchObject({ errorType: "ZeroDivisionError", frames: [{ line: 2 }] });
    expect(text).toContain(TRACE);
    expect(text).toMatch(/^Run the tests\n[\s\S]*\nExit status 1$/);
    expect(text.length).toBeLessThanOrEqual(24_000);
  });

  test("shows once a failure that comes a thousand times, and still finds a rare one", async () => {
    const quiet = noise(() => "ok", 60);
    const repeated = noise(
      (index) => `TypeError: request ${index} has no body\n    at f (/app/a.js:3:4)\n${quiet}`,
      500,
    );
    const { traces } = await readReport({ text: `${repeated}\n${TRACE}\n${quiet}\n${repeated}` });
    expect(traces.map(({ errorType }) => errorType).sort()).toEqual(["TypeError", "ZeroDivisionError"]);
  });

  test("of one endless line is cut to well-formed text", async () => {
    const { text } = await readReport({ text: `x${"🐞".repeat(1_000_000)}` });
    expect(text.length).toBeLessThanOrEqual(24_000);
    expect(text.isWellFormed()).toBe(true);
  });
});

describe("a report that cannot be used is refused by name", () => {
  test.each([
    ["missing.md", /missing\.md does not exist/],
    ["logs", /logs is a folder/],
    ["blank.md", /is empty/],
    ["log.gz", /not text/],
    ["huge.log", /at most 200 MB/],
  ])("%s", async (name, message) => {
    const log = gzipSync(Array.from({ length: 2000 }, (_, index) => index ** 3).join());
    const root = plainFolder({ "logs/a.log": "a", "blank.md": "\ufeff \r\n\t\n", "log.gz": log, "huge.log": "" });
    truncateSync(join(root, "huge.log"), 201 * 2 ** 20);
    const reading = readReport({ file: join(root, name) });
    await expect(reading).rejects.toThrow(SetupError);
    await expect(reading).rejects.toThrow(message);
  });

  test("a stream that never ends", async () => {
    const chunk = Buffer.alloc(2 ** 20, `${"y".repeat(1023)}\n`);
    const stream = new Readable({ read: () => stream.push(chunk) });
    await expect(readReport({ stream })).rejects.toThrow(/at most 200 MB/);
  });
});
