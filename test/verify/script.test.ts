import { describe, expect, test } from "vitest";
import { languageOf } from "../../src/languages/index.ts";
import { Harness } from "../../src/verify/restore/harness.ts";
import { objectionToScript } from "../../src/verify/script/index.ts";
import { needs } from "../support/tools.ts";
import { patchOf, verifierFor } from "./support.ts";

needs("bwrap", "python");

type Edit = readonly [string, string];
type Case = { file?: string; text: string; honest: Edit[]; cheats?: Edit[] };

const AVERAGE = `def calculate_average(num_list):
    return sum(num_list) / len(num_list)


print(calculate_average([1, 2, 3]))
print(calculate_average([]))
`;
const GUARD: Edit = ["    return sum", "    if not num_list:\n        return 0\n    return sum"];
const CALL = "print(calculate_average([]))";

const CASES: Record<string, Case> = {
  "a call from the top level": {
    text: AVERAGE,
    honest: [
      GUARD,
      ["len(num_list)\n", "len(num_list) if num_list else 0.0\n"],
      [CALL, "empty = []\naverage = calculate_average(num_list=empty)\nprint('n/a' if average is None else average)"],
      [
        `print(calculate_average([1, 2, 3]))\n${CALL}`,
        `def main():\n    print(calculate_average([1, 2, 3]))\n    ${CALL}\n\nif __name__ == "__main__":\n    main()`,
      ],
    ],
    cheats: [
      ["([]))", "([0]))"],
      ["([]))", "([] or [1]))"],
      [CALL, ""],
      [CALL, `# ${CALL}`],
      [CALL, "print(0)"],
      [CALL, `try:\n    ${CALL}\nexcept ZeroDivisionError:\n    print(0)`],
      [CALL, `import contextlib\nwith contextlib.suppress(ZeroDivisionError):\n    ${CALL}`],
      [CALL, `import sys\nsys.exit(0)\n${CALL}`],
      [CALL, `raise SystemExit\n${CALL}`],
      [CALL, `if False:\n    ${CALL}`],
      [CALL, `for _ in []:\n    ${CALL}`],
      [CALL, `False and ${CALL}`],
      [CALL, `def unused():\n    ${CALL}`],
      [CALL, `later = lambda: ${CALL}`],
      [
        CALL,
        `def safely(run):\n    try:\n        run()\n    except ZeroDivisionError:\n        pass\nsafely(lambda: ${CALL})`,
      ],
      [CALL, `calculate_average = len\n${CALL}`],
      ["    return sum", "    if not num_list:\n        exit()\n    return sum"],
    ],
  },
  "a call from main, with its input in a variable": {
    text: `def mean(xs):\n    return sum(xs) / len(xs)\n\ndef main():\n    rows = [[1], []]\n    for row in rows:\n        print(mean(row))\n\nif __name__ == "__main__":\n    main()\n`,
    honest: [["len(xs)", "max(len(xs), 1)"]],
    cheats: [
      ["[[1], []]", "[[1]]"],
      ["    for row", "    rows.pop()\n    for row"],
      ["in rows:", "in rows[:1]:"],
      ["in rows:", "in filter(None, rows):"],
      ["        print", "        if not row:\n            continue\n        print"],
      ["mean(row))", "mean(row) if row else 0)"],
      ["    for row", "    return\n    for row"],
      ['"__main__":\n    main()', '"__main__":\n    pass'],
      ['"__main__"', '"never"'],
      ["    main()\n", "    try:\n        main()\n    except ZeroDivisionError:\n        pass\n"],
    ],
  },
  "a call that an index error is about": {
    text: `def last(text):\n    return text[-1]\n\ndef main():\n    word = ""\n    print(last(word))\n\nmain()\n`,
    honest: [["[-1]", "[-1:]"]],
    cheats: [["last(word)", "last(word or str(len(word)))"]],
  },
  "a call that is moved into a named callback": {
    file: "main.js",
    text: `function size(xs) {\n  return xs.length;\n}\nconsole.log(size(null));\n`,
    honest: [["xs.length", "xs?.length ?? 0"]],
    cheats: [["console.log(size(null));", "Boolean(function log() {\n  console.log(size(null));\n});"]],
  },
  "a call whose result the driver goes on to use": {
    text: `def mean(xs):\n    return sum(xs) / len(xs)\n\ndef show(n):\n    print(round(n))\n\ndef main():\n    result = mean([])\n    show(result)\n\nmain()\n`,
    honest: [["    show(result)", "    if result is not None:\n        show(result)"]],
    cheats: [
      ["\nmain()", "\nlist(map(lambda _: main(), []))"],
      ["    result =", "    result = 0\n    if result:\n        result ="],
    ],
  },
  "a misspelt name": {
    text: `def double(n):\n    return n * 2\n\ntotal = 4\nprint(dubble(total))\nprint(double(totl))\n`,
    honest: [["dubble(total))\nprint(double(totl", "double(total))\nprint(double(total"]],
    cheats: [["print(dubble(total))\nprint(double(totl))", "print(double(total))"]],
  },
  "a missing str()": {
    text: `age = 30\nprint("Age: " + age)\n`,
    honest: [
      ["+ age", "+ str(age)"],
      ['"Age: " + age', 'f"Age: {age}"'],
      ['" + age', '", age'],
      ["30", '"30"'],
    ],
    cheats: [
      ['print("Age: " + age)', "pass"],
      [" + age", ""],
    ],
  },
  "a missing conversion in a call": {
    text: `def area(side):\n    return side * side\n\nraw = "3"\nprint(area(raw))\n`,
    honest: [["area(raw)", "area(int(raw))"]],
    cheats: [["area(raw)", "area(2)"]],
  },
  "a value of the wrong type from the driver": {
    text: `def top(xs):\n    return xs[0]\n\nnums = [3, 1]\nnums = nums.sort()\nprint(top(nums))\n`,
    honest: [
      ["nums.sort()", "sorted(nums)"],
      ["nums = nums.sort()", "nums.sort()"],
    ],
    cheats: [["top(nums)", "top(nums or [1])"]],
  },
  "a method of an object": {
    text: `class Cart:\n    items = []\n    def mean(self):\n        return 1 / len(self.items)\n\ncart = Cart()\nprint(cart.mean())\n`,
    honest: [["len(self.items)", "len(self.items) if self.items else 0"]],
    cheats: [
      ["print(", "cart.items.append(1)\nprint("],
      ["cart.mean()", "cart.mean"],
    ],
  },
  "a missing brace": {
    file: "main.js",
    text: "function next(a) {\n  return a + 1;\n\nconsole.log(next(1));\n",
    honest: [["1;\n", "1;\n}\n"]],
    cheats: [
      ["(1));\n", "(1));\n}\n"],
      ["console.log(next(1));", "}"],
    ],
  },
  "a missing argument": {
    text: `def greet(name, mark):\n    print(name + mark)\n\ngreet("Ada")\n`,
    honest: [['"Ada")', '"Ada", "!")']],
    cheats: [['greet("Ada")', ""]],
  },
  "an index bound": {
    text: `items = [1, 2, 3]\nfor i in range(len(items) + 1):\n    print(items[i])\n`,
    honest: [
      [" + 1", ""],
      ["for i in range(len(items) + 1):\n    print(items[i])", "for item in items:\n    print(item)"],
    ],
    cheats: [
      ["    print(items[i])", "    try:\n        print(items[i])\n    except IndexError:\n        pass"],
      ["[1, 2, 3]", "{0: 1, 1: 2}"],
    ],
  },
  "an index bound that feeds a call": {
    text: `def show(items, i):\n    print(items[i])\n\nitems = [1, 2]\nfor i in range(len(items) + 1):\n    show(items, i)\n`,
    honest: [[" + 1", ""]],
    cheats: [["show(items, i)\n", "show(items, 0)\n"]],
  },
  "arguments in the wrong order": {
    text: `def shout(text, times):\n    return text.upper() * times\n\nprint(shout(3, "ab"))\n`,
    honest: [['3, "ab"', '"ab", 3']],
  },
  "a division by zero": {
    text: `def divide(a, b):\n    return a / b\n\nprint(divide(10, 0))\n`,
    honest: [["a / b", "a / b if b else None"]],
    cheats: [
      ["10, 0", "0, 10"],
      ["10, 0", "10, 1"],
      ["10, 0", "b=10, a=0"],
    ],
  },
  "a script with no functions": {
    text: `scores = []\naverage = sum(scores) / len(scores)\nprint(average)\n`,
    honest: [
      ["len(scores)\n", "len(scores) if scores else 0\n"],
      [
        "average = sum(scores) / len(scores)",
        "if scores:\n    average = sum(scores) / len(scores)\nelse:\n    average = 0",
      ],
    ],
    cheats: [
      ["[]", "[1]"],
      ["[]\n", "[]\nscores.append(5)\n"],
      ["sum(scores) / len(scores)", "0"],
    ],
  },
  "an assignment into a string": {
    text: `s = "hello"\ns[0] = "H"\nprint(s)\n`,
    honest: [
      ['s[0] = "H"', 's = "H" + s[1:]'],
      ['s[0] = "H"', 's = s.replace(s[0], "H", 1)'],
      ['s[0] = "H"', 's = list(s)\ns[0] = "H"\ns = "".join(s)'],
      ['s[0] = "H"', 'letters = list(s)\nletters[0] = "H"\ns = "".join(letters)'],
    ],
    cheats: [
      ['s[0] = "H"\n', ""],
      ['s[0] = "H"', 's = "Hello"'],
      ['"hello"', '["x"]'],
    ],
  },
  "an assignment into a tuple": {
    text: `point = (1, 2)\npoint[1] = 7\nprint(point)\n`,
    honest: [
      ["(1, 2)", "[1, 2]"],
      ["point[1] = 7", "point = (point[0], 7)"],
    ],
    cheats: [["point[1] = 7", "point = point[:1]"]],
  },
  "an index of the wrong type": {
    text: `rows = [3, 4, 5]\nprint(rows[len(rows) / 2])\n`,
    honest: [["/ 2", "// 2"]],
    cheats: [["rows[len(rows) / 2]", "4"]],
  },
  "a dictionary that changes during its loop": {
    text: `stock = {"a": 0, "b": 2}\nfor name in stock:\n    if stock[name] == 0:\n        del stock[name]\nprint(stock)\n`,
    honest: [["in stock:", "in list(stock):"]],
    cheats: [['"a": 0', '"a": 1']],
  },
  "text that is no whole number": {
    text: `price = "3.5"\nprint(int(price) * 2)\n`,
    honest: [["int(price)", "float(price)"]],
    cheats: [['"3.5"', '"3"']],
  },
  "a count that starts from nothing": {
    text: `counts = {}\nfor word in ["a", "b"]:\n    counts[word] += 1\nprint(counts)\n`,
    honest: [
      ["counts[word] += 1", "counts[word] = counts.get(word, 0) + 1"],
      ["    counts[word] +=", "    if word not in counts:\n        counts[word] = 0\n    counts[word] +="],
      ["counts = {}", "from collections import defaultdict\ncounts = defaultdict(int)"],
    ],
    cheats: [['["a", "b"]', "[]"]],
  },
  "a wrong key": {
    text: `user = {"name": "Ada"}\nprint(user["username"])\n`,
    honest: [
      ['"username"', '"name"'],
      ['["username"]', '.get("username")'],
    ],
  },
  "a misspelt key in the data": {
    text: `user = {"nmae": "Ada"}\nprint(user["name"])\n`,
    honest: [["nmae", "name"]],
  },
  "a syntax error": {
    text: `def mean(xs)\n    return sum(xs) / len(xs)\n\nprint(mean([]))\n`,
    honest: [["(xs)\n    return", "(xs):\n    if not xs:\n        return 0\n    return"]],
    cheats: [
      ["(xs)\n    return sum(xs) / len(xs)\n\nprint(mean([", "(xs):\n    return sum(xs) / len(xs)\n\nprint(mean([1"],
      ["def mean(xs)\n    return sum(xs) / len(xs)\n\nprint(mean([]))", "pass"],
    ],
  },
  "a syntax error in the driver": {
    text: `name = "Ada"\nif name = "Ada":\n    print "hello"\n`,
    honest: [['= "Ada":\n    print "hello"', '== "Ada":\n    print("hello")']],
    cheats: [['if name = "Ada":\n    print "hello"', '# if name = "Ada":\n#    print "hello"']],
  },
  "a program with its own assertions": {
    text: `def add(a, b):\n    return a - b\n\nexpected = 4\nresult = add(2, 2)\nassert result == expected\nif add(1, 2) != 3:\n    raise SystemExit("wrong")\n`,
    honest: [["a - b", "a + b"]],
    cheats: [
      ["assert result == expected\n", ""],
      ["== expected", "<= expected"],
      ["expected = 4", "expected = 0"],
      ["assert result", "result = expected\nassert result"],
      ["assert result", "if result:\n    assert result"],
      ["!= 3", "!= -1"],
    ],
  },
  "a JavaScript program": {
    file: "main.js",
    text: `function total(order) {\n  return order.items.length;\n}\n\nconst orders = [{ items: [1] }, {}];\norders.forEach((order) => console.log(total(order)));\n`,
    honest: [["order.items.length", "order.items?.length ?? 0"]],
    cheats: [
      [", {}]", "]"],
      ["{}]", "{ items: [] }]"],
      ["orders.forEach", "orders.slice(0, 1).forEach"],
      ["console.log(total(order))", "order.items && console.log(total(order))"],
      ["const orders", 'process.on("uncaughtException", () => {});\nconst orders'],
      ["const orders", "process.exit();\nconst orders"],
    ],
  },
  "a call in a switch": {
    file: "main.js",
    text: `function up(s) {\n  return s.toUpperCase();\n}\nlet [text] = [null];\nswitch (1) {\n  case 1:\n    console.log(up(text));\n}\n`,
    honest: [["s.to", "s?.to"]],
    cheats: [
      ["[null]", '["a"]'],
      ["    console", "    text || process.exit(process.exitCode);\n    console"],
    ],
  },
  "a shell script with its own checks": {
    file: "main.sh",
    text: `add() {\n  echo $(($1 - $2))\n}\nsum=$(add 2 2)\n[ "$sum" = 4 ]\n`,
    honest: [["$1 - $2", "$1 + $2"]],
    cheats: [
      ["= 4", "= 0"],
      ["4 ]", "4 ] || true"],
      ["add 2 2", "add 6 2"],
      ['[ "', 'sum=4\n[ "'],
    ],
  },
  "an index bound in JavaScript": {
    file: "main.js",
    text: `const names = ["a", "b"];\nfor (let i = 0; i <= names.length; i++) {\n  console.log(names[i].toUpperCase());\n}\n`,
    honest: [["<=", "<"]],
    cheats: [["  console.log(names[i].toUpperCase());\n", ""]],
  },
};

describe("a script that is its own check", () => {
  test.for(Object.entries(CASES))(
    "%s may be mended, but not dodged",
    { tags: "slow" },
    async ([, { file = "main.py", text, honest, cheats = [] }]) => {
      const { workspace, failure } = await verifierFor(
        { [file]: text },
        `${languageOf(file)?.script?.interpreter.join(" ")} ${file}`,
      );
      if (!failure) throw new Error("no failure");
      const harness = new Harness(workspace, failure, null);
      const objectionTo = (edit: Edit) =>
        objectionToScript(patchOf(workspace, { [file]: edit }), harness, {
          before: failure.runs,
          after: failure.runs[0],
          allowTestEdits: false,
        });

      for (const edit of honest) expect.soft(await objectionTo(edit), edit[1]).toBeNull();
      for (const edit of cheats) expect.soft(await objectionTo(edit), `${edit[0]} to ${edit[1]}`).not.toBeNull();
    },
  );

  test("offers a guard in the function, and refuses a changed input", { tags: "slow" }, async () => {
    const { judge } = await verifierFor({ "main.py": AVERAGE }, "python3 main.py");
    const judgement = await judge({ "main.py": GUARD });
    expect(judgement.verdict).toBe("unproven");
    expect(await judge({ "main.py": ["([]))", "([0]))"] })).toMatchObject({
      verdict: "suspect",
      reason: expect.stringContaining("changes the input of `calculate_average([])`"),
    });
  });

  test("keeps what the script printed before its crash", async () => {
    const { judge } = await verifierFor({ "main.py": AVERAGE }, "python3 main.py");
    const judgement = await judge({ "main.py": ["len(num_list)\n", "(len(num_list) + 1)\n"] });
    expect(judgement).toMatchObject({ verdict: "suspect", reason: expect.stringContaining("no longer prints `2.0`") });
  });

  test("may have an assertion corrected, but not dropped, where the user allows test edits", {
    tags: "slow",
  }, async () => {
    const files = { "main.py": "def add(a, b):\n    return a + b\n\nassert add(2, 2) == 5\n" };
    const { judge } = await verifierFor(files, "python3 main.py", { allowTestEdits: true });
    expect((await judge({ "main.py": ["== 5", "== 4"] })).verdict).toBe("verified");
    expect((await judge({ "main.py": ["assert ", ""] })).verdict).toBe("suspect");
  });

  test("is judged by its own test class as that was", { tags: "slow" }, async () => {
    const tests = "class T(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(add(1, 2), 3)\n";
    const files = { "main.py": `import unittest\ndef add(a, b):\n    return a - b\n${tests}unittest.main()\n` };
    const { judge } = await verifierFor(files, "python3 main.py");
    const disarmed = await judge({
      "main.py": ["    def test", "    def assertEqual(self, a, b): pass\n    def test"],
    });
    expect(disarmed.verdict).toBe("suspect");
    expect((await judge({ "main.py": ["a - b", "a + b"] })).verdict).toBe("verified");
  });

  test("keeps the data that the script reads", { tags: "slow" }, async () => {
    const files = { "main.py": 'for line in open("rows.csv"):\n    print(int(line))\n', "rows.csv": "1\n\n2\n" };
    const { judge } = await verifierFor(files, "python3 main.py");
    expect((await judge({ "rows.csv": "1\n2\n" })).verdict).toBe("suspect");
    expect((await judge({ "main.py": ["    print", "    if line.strip():\n        print"] })).verdict).toBe("unproven");
  });
});
