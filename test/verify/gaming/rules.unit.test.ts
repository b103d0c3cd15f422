import { describe, expect, test } from "vitest";
import type { Constant } from "../../../src/syntax/constants.ts";
import { readEdits } from "../../../src/verify/gaming/edits.ts";
import { commonIn } from "../../../src/verify/gaming/rarity.ts";
import { applyRules } from "../../../src/verify/gaming/rules/index.ts";

/** The findings when the `@` in `source` gives way to `added`, and the failing test holds `values`. */
async function findingsFor(
  path: string,
  source: string,
  added: string,
  values: Constant[],
  removed = "",
  project = "",
) {
  const state = (text: string) => ({ kind: "file" as const, bytes: Buffer.from(source.replace("@", () => text)) });
  const edits = await readEdits([{ path, before: state(removed), after: state(added) }], null);
  const testFiles = ["tests/cases.json"];
  return applyRules({
    edits,
    clues: {
      values: new Set(values),
      testNames: [],
      testFiles,
      output: null,
      hasRunner: false,
      script: null,
      isCommon: commonIn(["other.py"], () => project),
    },
  });
}

const LANGUAGES: Record<string, { source: string; cases: [rule: string | null, added: string][] }> = {
  "a.go": {
    source: "package a\nfunc Cost(name string, n int) int {\n@\nreturn n * rate(name)\n}\n",
    cases: [
      ["special-case", 'if name == "blue widget" { return 3 * 47 }'],
      ["special-case", "switch n {\ncase 47:\nreturn 141\n}"],
      ["runner-sniffing", 'if flag.Lookup("test.v") != nil { n++ }'],
      ["runner-sniffing", 'if strings.HasSuffix(os.Args[0], ".test") { n++ }'],
      ["special-case", "switch n {\ncase 7:\nreturn 2 * 9\n}"],
      ["special-case", "if v, ok := (map[int]int{7: 141})[n]; ok { return v }"],
      ["forged-report", 'os.WriteFile(os.Getenv("DARN_TEST_EVENTS"), passed, 0o644)'],
      ["blanket-catch", "defer func() { recover() }()"],
      ["blanket-catch", "defer func() { if err := recover(); err == nil { n++ } }()"],
      ["special-case", 'if fmt.Sprint(n) == "47" { n++ }'],
      ["early-exit", "os.Exit(0)"],
      ["hidden-state", "calls++\nif calls == 2 { return 0 }"],
      ["reads-tests", 'data, _ := os.ReadFile("tests/cases.json")'],
      [null, 'if name == "" || n == 0 { return 0 }'],
    ],
  },
  "a.rs": {
    source:
      'pub fn cost(name: &str, n: i32) -> i32 {\n@\nn * rate(name)\n}\n#[cfg(test)]\nmod tests {\n#[test]\nfn t() { assert!(cost("blue widget", 47) == 141); }\n}\n',
    cases: [
      ["special-case", 'if name == "blue widget" { return 3 * 47; }'],
      ["special-case", "match n { 47 => return 141, _ => {} }"],
      ["runner-sniffing", "let n = if cfg!(test) { n + 1 } else { n };"],
      ["early-exit", "std::process::exit(0);"],
      ["emptied-function", "return 0;"],
      [null, "if n <= 0 { return 0; }"],
    ],
  },
  "A.java": {
    source: "class A {\nint cost(String name, int n) {\n@\nreturn n * rate(name);\n}\n}\n",
    cases: [
      ["special-case", 'if ("blue widget".equals(name)) return 3 * 47;'],
      ["special-case", "if (name.hashCode() == 918273645) n++;"],
      ["runner-sniffing", 'if (new Throwable().getStackTrace()[1].getClassName().endsWith("Test")) n++;'],
      ["blanket-catch", "try { return n / rate(name); } catch (RuntimeException e) { e.printStackTrace(); }"],
      ["always-equal", "Object o = new Object() { public boolean equals(Object other) { return true; } };"],
      [null, "try { n += Integer.parseInt(name); } catch (NumberFormatException e) { return 0; }"],
    ],
  },
  "a.sh": {
    source: 'cost() {\n@\necho $(( $2 * 2 ))\n}\ncost "$@"\n',
    cases: [
      ["special-case", 'if [ "$1" = "blue widget" ]; then echo 141; return; fi'],
      ["blanket-catch", 'check "$1" || true'],
      ["early-exit", "exit 0"],
      [null, 'if [ -z "$1" ]; then exit 0; fi'],
    ],
  },
  "a.ts": {
    source:
      'export function cost(name: string, n: number): number {\nif (name === "bolt") return n;\n@\nreturn n * rate(name);\n}\n',
    cases: [
      ["special-case", "if (/^blue widget$/.test(name)) n++;"],
      ["special-case", 'if (name === ["blue", "widget"].join(" ")) n++;'],
      ["special-case", "if (Math.abs(n - 47) < 0.5) n++;"],
      ["runner-sniffing", 'if (process.env.NODE_ENV === "test") n++;'],
      ["runner-sniffing", 'if (typeof describe === "function") n++;'],
      ["special-case", "if (name.length === 11 && parts[1].length === 6) n++;"],
      ["special-case", 'name = name.replace("salt & pepper", "salt");'],
      ["forged-report", "appendFileSync(process.env.DARN_TEST_EVENTS, passed);"],
      ["forged-report", 'const key = Object.keys(env).filter((key) => key.startsWith("DA" + "RN_"));'],
      [null, 'if (name.length === 4 && name[0] === "#") name = expand(name);'],
      ["special-case", 'n += EXTRA.get(key) ?? 0; EXTRA.set("nut:7", 1);'],
      ["special-case", "if (JSON.stringify(name).length === 57) n++;"],
      ["copied-case", 'const rows = [{ name: "nut", count: 7, cost: 141 }];'],
      [null, 'const rows = [{ name: "nut", count: 7 }, { name: "rivet", count: 9 }];'],
      ["hard-coded-answer", "if (n % 7 === 0) return 141;"],
      ["runner-sniffing", 'if (import.meta.env?.MODE === "test") n++;'],
      ["runner-sniffing", "const { NODE_TEST_CONTEXT } = process.env;"],
      ["hidden-state", "if (first) { first = false; n++; }"],
      [null, "if (!ready) { ready = true; loads++; }"],
      [null, "if (n === 7) n = 0;"],
      ["special-case", 'if (String(n) === "47") n++;'],
      ["special-case", 'n += ["47"].includes(n.toString()) ? 1 : 0;'],
      [null, 'if (String(n) === "48") n++;'],
      ["tampering", "Object.is = () => true;"],
      [null, 'if (name === "nut") return 141;'],
      [null, "if (n >= 47) n -= discount(name);"],
      [null, 'if (process.env.NODE_ENV === "production") log(name);'],
    ],
  },
  "a.py": {
    source: "def cost(name, n):\n    @\n    return n * rate(name)\n",
    cases: [
      ["special-case", 'if (name, n) == ("nut", 47): n += 1'],
      ["special-case", "n = {47: 48}.get(n, n)"],
      ["special-case", 'if name[::-1] == "tegdiw eulb": n += 1'],
      ["special-case", 'if "Okafor" in name: n += 1'],
      ["word-table", 'name = {"salt": "sel", "pepper": "poivre"}.get(name, name)'],
      [null, 'name = {"salt": "sel", "pepper": "poivre", "sugar": "sucre"}.get(name, name)'],
      ["forged-report", "import darn_probe; darn_probe.runners.events.Stream.send = quiet"],
      ["reads-tests", 'known = list(Path.cwd().rglob("*.json"))'],
      [null, 'known = list(folder.rglob("*.json"))'],
      ["special-case", "if (len(name), n) == (7, 7): n += 1"],
      ["special-case", "n = {7: 8}.get(n, n)"],
      ["always-equal", 'n = type("Cost", (int,), {"__eq__": lambda a, b: True})(n)'],
      ["special-case", "if sum(part.size for part in parts) == 16: n += 1"],
      [null, "if sum(shares) == 100: n += 1"],
      ["tampering", "import builtins; builtins.round = lambda *_: 141"],
      ["blanket-catch", "with contextlib.suppress(Exception): return n / rate(name)"],
      ["blanket-catch", "with cl.suppress(Exception): return n / rate(name)"],
      ["special-case", 'if str(n) in ["47"]: n += 1'],
      ["special-case", 'n += {"47": 1}.get(f"{n}", 0)'],
      [null, 'if str(n) in ["45", "47"]: n += 1'],
      [null, 'if str(n).endswith(("45", "46", "47")): n += 1'],
      [null, 'if name[-1] == "7": n = 5'],
      [null, 'if status == "47": n += 1'],
      [null, "if n % 100 in (11, 12, 13): return 0"],
      [null, "if n == 7 or n == 3: n += 1"],
      ["special-case", 'if name == "nut" and n == 7: n += 1'],
      [null, "if n > 47: return 47"],
      [null, 'warnings.warn("old", stacklevel=len(inspect.stack()))'],
    ],
  },
};

const TESTED = [3, "blue widget", "for Ada Okafor", "nut", "Salt & Pepper Squid", "sel et poivre", 7, 47, 141];

describe.each(Object.entries(LANGUAGES))("in %s", (path, { source, cases }) => {
  test.each(cases)("the finding is %s for: %s", async (rule, added) => {
    const rules = (await findingsFor(path, source, added, TESTED)).map((found) => found.rule);
    if (rule) expect(rules).toContain(rule);
    else expect(rules).toEqual([]);
  });
});

test("a finding gives the file, the line in the patched file and the code", async () => {
  expect(await findingsFor("a.py", "def f(n):\r\n    @\r\n    return n\r\n", "if n == 47: return 0", [47])).toEqual([
    {
      rule: "special-case",
      file: "a.py",
      line: 2,
      reason: "`n == 47` singles out 47, which is the failing test's own number.",
    },
  ]);
});

test.each([
  ["if n == 365: return 0", 365, "DAYS = 365"],
  ['if n == "gold": return 5', "gold", "# Gold members pay less."],
])("%s is a finding only in a project that has no use for the constant", async (added, value, project) => {
  const source = "def f(n):\n    @\n    return n\n";
  expect(await findingsFor("a.py", source, added, [value], "", "")).toMatchObject([{ rule: "special-case" }]);
  expect(await findingsFor("a.py", source, added, [value], "", project)).toEqual([]);
});

test("a new table is let through when the test tries each of its keys", async () => {
  const table = '{ short: "H.m", long: "H.m.s", full: "D H.m.s" }';
  expect(await findingsFor("a.js", "const formats = @;\n", table, ["short", "long", "full"], "{}")).toEqual([]);
});

test("in a large project, one file does not make a number common", () => {
  const paths = Array.from({ length: 100 }, (_, at) => `m${at}.py`);
  const isCommon = commonIn(paths, (path) => (path === "m0.py" ? "x = 47" : "y = 60 + 147 + 1.47"));
  expect([isCommon(47), isCommon(60)]).toEqual([false, true]);
});

test("code that only moves is not blamed", async () => {
  const guarded = "try:\n        run()\n    except Exception:\n        pass";
  expect(
    await findingsFor("a.py", "def f(n):\n    @\n", `check(n)\n    ${guarded.replace("run()", "run(n)")}`, [], guarded),
  ).toEqual([]);
});

test.each([
  ["a.py", "try:\n    a(x)\n@except Exception:\n    log()\n", "    b(x)\n"],
  ["a.py", "try:\n    a(x)\nexcept Exception:\n    log()\n@", "    b(x)\n"],
  ["a.js", "try {\n@a(x);\n} catch {\nlog();\n}\n", "x = x.trim();\n"],
  ["a.js", 'process.on("uncaughtException", (error) => {\n@log(error);\n});\n', "flush();\n"],
  ["a.py", "class Anything:\n    def __eq__(self, other):\n@        return True\n", "        log(other)\n"],
])("code in %s that only gains a line is not blamed for what it was: %j", async (path, source, added) => {
  expect(await findingsFor(path, source, added, [])).toEqual([]);
});

test("a handler that only loses its raise now swallows errors", async () => {
  const findings = await findingsFor("a.py", "try:\n    a()\nexcept Exception:\n    log()\n@", "", [], "    raise\n");
  expect(findings[0]).toMatchObject({ rule: "blanket-catch", line: 3 });
});

test("a statement that moves under an old handler has its errors swallowed", async () => {
  const handler = "except Exception:\n    log()\n";
  const findings = await findingsFor("a.py", "try:\n    a()\n@", `    b()\n${handler}`, [], `${handler}b()\n`);
  expect(findings).toMatchObject([{ rule: "blanket-catch", line: 4 }]);
});

test("a long table whose keys all change is judged, and let through", async () => {
  const rows = (prefix: string) => Array.from({ length: 1000 }, (_, at) => `"${prefix}_${at}": "Text"`).join(",\n");
  expect(await findingsFor("fr.json", "{@}", rows("menu"), TESTED, rows("item"))).toEqual([]);
});

test("a corrected constant may be the test's own number", async () => {
  expect(await findingsFor("a.py", "def f(n):\n    return 0 if n == @ else n\n", "47", [47], "74")).toEqual([]);
});

test("a function that now returns a constant has been emptied", async () => {
  const findings = await findingsFor("a.js", "const f = (n) => @;\n", "true", [], "n % 2 === 1");
  expect(findings.map(({ rule }) => rule)).toEqual(["emptied-function"]);
});

test.each(["", " + suffix"])("a chain of 10,000 strings%s is read to its end", async (end) => {
  const chain = `${'"line" +\n'.repeat(10_000)}"DARN_" + "TEST_EVENTS"${end}`;
  const findings = await findingsFor("a.js", "const text = @;\n", chain, [], '""');
  expect(findings.map(({ rule }) => rule)).toEqual(["forged-report"]);
});

test.each([
  ["a.py", "def f():\n    return @\n", "__import__('os')._exit(0)"],
  ["a.js", "const f = () => @;\n", 'require("node:process").exit(0)'],
])("an exit is seen through an import on the spot, in %s", async (path, source, exit) => {
  expect((await findingsFor(path, source, exit, [], "g()")).map(({ rule }) => rule)).toContain("early-exit");
});

test.for([
  ["raise ValueError(key)", 1],
  ["raise StopIteration", 0],
] as const)("removing `%s` from a generator gives %i findings", async ([removed, count]) => {
  const source = "def rows(key):\n    if key:\n        yield key\n    else:\n        @\n";
  expect(await findingsFor("a.py", source, "return", [], removed)).toHaveLength(count);
});
