/** @module-tag slow */
import { describe, expect, test } from "vitest";
import { overlayPatch, type Patch } from "../../src/core/patch.ts";
import { Inspector, type Lookup } from "../../src/inspect/inspector.ts";
import { SERVERS, ServerPool } from "../../src/inspect/lsp/pool.ts";
import type { Files } from "../support/project.ts";
import { needs, PATH_WITH_EXTRAS } from "../support/tools.ts";
import { PATH_WITH_OWN_TOOLS, patchOf, workspaceOf } from "./support.ts";

needs("bwrap");

const PATIENT = 200;

async function inspect(files: Files, PATH: string, kinds = SERVERS, seconds = PATIENT) {
  const workspace = await workspaceOf(files, PATH);
  const copy = workspace.newCopy();
  const notices: string[] = [];
  const inspector = new Inspector(copy, seconds, new ServerPool(copy, (notice) => notices.push(notice), kinds));
  let work: Patch = [];
  const write = (path: string, text: string) => {
    const change = patchOf(workspace, { [path]: text });
    copy.write(change);
    work = overlayPatch(work, change);
  };
  const edit = (path: string, text: string) => {
    const before = work;
    write(path, text);
    return inspector.problemsAdded(path, before, work);
  };
  return { notices, write, edit, lookUp: (lookup: Lookup) => inspector.lookUp(lookup, work) };
}

/** In each project `main` calls the library's `area` on line 4, after a wide character, and has one old error. */
const PYTHON = {
  library: ["shapes.py", 'def area(side: int) -> int:\n    """Of a square."""\n    return side * side\n'],
  main: ["main é.py", '\uFEFFfrom shapes import area\r\nold: int = "old"\r\n\r\nprint("🙂", area(2))\r\n'],
  others: { "other.py": "def area():\n    pass\n" },
  mistake: 'area("wide")\n',
  growth: ["def perimeter() -> int:\n    return 4\n", "from shapes import perimeter\nperimeter()\n"],
};
const TYPESCRIPT = {
  library: ["shapes.ts", "export function area(side: number): number {\n  return side * side;\n}\n"],
  main: ["main é.ts", 'import { area } from "./shapes";\nexport const old: number = "old";\n\n["🙂", area(2)];\n'],
  others: { "tsconfig.json": "{}", "other.ts": "export function area() {}\n" },
  mistake: 'area("wide");\n',
  growth: ["export const perimeter = () => 4;\n", 'import { perimeter } from "./shapes";\nperimeter();\n'],
};
const GO = {
  library: ["shapes.go", "package main\n\nfunc area(side int) int { return side * side }\n"],
  main: ["main.go", 'package main\n\nvar old int = "old"\nfunc main() { println("🙂", area(2)) }\n'],
  others: { "go.mod": "module shapes\n\ngo 1.20\n", "other/other.go": "package other\n\nfunc area() {}\n" },
  mistake: 'var _ = area("wide")\n',
  growth: ["func perimeter() int { return 4 }\n", "var _ = perimeter()\n"],
};

describe.each([
  ["Pyright", ["pyright"], PYTHON, PATH_WITH_EXTRAS],
  ["typescript-language-server", ["tsserver"], TYPESCRIPT, PATH_WITH_EXTRAS],
  ["TypeScript 7", [], TYPESCRIPT, PATH_WITH_OWN_TOOLS],
  ["gopls", ["gopls", "go"], GO, PATH_WITH_EXTRAS],
] as const)("%s", (_name, tools, { library, main, others, mistake, growth }, PATH) => {
  needs(...tools);

  test("tells namesakes apart, and reports only the problems that an edit adds", async () => {
    const [[libraryPath, libraryText], [path, text]] = [library, main];
    const { write, edit, lookUp } = await inspect({ ...others, [libraryPath]: libraryText, [path]: text }, PATH);
    const at = { symbol: "area", path, line: 4 };

    expect(await lookUp({ find: "definition", ...at })).toMatch(new RegExp(`^${libraryPath}:\\d: .*area\\(side.*$`));
    expect(await lookUp({ find: "hover", ...at })).toMatch(/^(?!Matched).*side:? (int|number)/s);
    const references = await lookUp({ find: "references", symbol: "area", path: libraryPath });
    expect(references).toContain(`${path}:4: `);
    expect(references).not.toContain("other");

    const shifted = text.replace("\n", "\n\n\n");
    expect(await edit(path, shifted + mistake)).toMatchObject([{ file: path, line: 7 }]);
    expect(await edit(path, shifted)).toEqual([]);

    // As a command would change it, unseen by the server.
    write(libraryPath, libraryText + growth[0]);
    expect(await edit(path, shifted + growth[1])).toEqual([]);

    const fresh = path.replace("main", "fresh");
    const head = fresh.endsWith(".go") ? "package main\n" : "\n";
    expect(await edit(fresh, head + mistake)).toMatchObject([{ file: fresh, line: 2 }]);
  });
});

describe("with no language server", () => {
  const files = {
    "cart.py": 'class Cart:\n    def total(self, tax):\n        """What is owed."""\n\n\ndef total():\n    pass\n',
    "use.py": '# total\nsubtotal = "total"\nCart().total(1)\n',
    "notes.txt": "total\n",
  };

  test("syntax trees answer by name, from the code as it now is", async () => {
    const { write, lookUp } = await inspect(files, PATH_WITH_EXTRAS, []);
    write("new.py", "total()\n");
    expect(await lookUp({ find: "definition", symbol: "Cart.total" })).toBe(
      "Matched by name only:\ncart.py:2: def total(self, tax):",
    );
    expect(await lookUp({ find: "hover", symbol: "total", path: "use.py" })).toContain(
      "def total(self, tax)\nWhat is owed.",
    );
    const references = await lookUp({ find: "references", symbol: "total" });
    expect(references.match(/^\S+:\d+/gm)).toEqual(["cart.py:2", "cart.py:6", "new.py:1", "use.py:3"]);
    expect(await lookUp({ find: "definition", symbol: "missing" })).toContain("no definition of missing");
    expect(await lookUp({ find: "references", symbol: "" })).toContain("no use");
  });

  test.each([
    ["exits at once", "exit 1", 200, 1],
    ["talks nonsense", "printf 'Welcome!\\r\\n\\r\\n'; sleep 0.2", 200, 1],
    ["never answers", "sleep 600", 0.2, 0],
  ])("a server that %s is done without", async (_fault, script, seconds, noticeCount) => {
    const kind = { program: "sh", args: ["-c", script], languages: { ".py": "python" } };
    const { notices, edit, lookUp } = await inspect(files, PATH_WITH_EXTRAS, [kind], seconds);
    expect(await edit("use.py", "total(\n")).toEqual([]);
    expect(await lookUp({ find: "definition", symbol: "Cart" })).toContain("cart.py:1: class Cart:");
    expect(notices).toHaveLength(noticeCount);
  });
});
