import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const CHECK = ["python3", "-m", "pytest", "-q", "tests/test_prices.py"];
export const SUITE = ["python3", "-m", "pytest", "-q"];

export const BUGGY = "def total(prices, discount):\n    return sum(prices) + discount\n";
export const FIXED = BUGGY.replace("+", "-");

const FILES_IN_A_FOLDER = 50;
const MODULES = 10;
/** The further files are of these kinds in turn. No test reads them. */
const KINDS = ["py", "js", "md", "json"];

/** `further` counts committed files of about 1 KB, and `seconds` the CPU time that the suite's tests use in all. */
export type ProjectSize = { further: number; seconds: number };

/** A repository with 42 tests, of which one fails for a bug in `shop/prices.py`. */
export function makeProject(root: string, { further, seconds }: ProjectSize): void {
  const write = (path: string, text: string): void => {
    mkdirSync(join(root, path, ".."), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write(".gitignore", "__pycache__/\n.pytest_cache/\n");
  write("pytest.ini", "[pytest]\ntestpaths = tests\n");
  write("shop/__init__.py", "");
  write("shop/prices.py", BUGGY);
  write(
    "tests/test_prices.py",
    "from shop.prices import total\n\ndef test_total():\n    assert total([2, 3], 1) == 4\n    assert total([7], 2) == 5\n",
  );
  write(
    "tests/test_work.py",
    `import time\n\ndef test_work():\n    end = time.process_time() + ${seconds}\n    while time.process_time() < end:\n        pass\n`,
  );
  for (let number = 0; number < MODULES; number++) {
    const tests = [1, 2, 3, 4].map(
      (value) => `def test_${value}():\n    assert scale(${value}) == ${value * number}\n`,
    );
    write(`shop/scale${number}.py`, `def scale(value):\n    return value * ${number}\n`);
    write(`tests/test_scale${number}.py`, [`from shop.scale${number} import scale\n`, ...tests].join("\n"));
  }
  for (let number = 0; number < further; number++) {
    const kind = KINDS[number % KINDS.length];
    const text = kind === "json" ? JSON.stringify(Array(160).fill(number)) : `value = ${number}\n`.repeat(70);
    write(`more/part${Math.floor(number / FILES_IN_A_FOLDER)}/file${number}.${kind}`, text);
  }
  const git = "git -c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0";
  execFileSync("sh", ["-c", `git init -q && git add -A && ${git} commit -qm start && git repack -adq`], { cwd: root });
}
