/** @module-tag slow */
import { describe, test } from "vitest";
import { needs } from "../support/tools.ts";
import { type Case, expectOnlyForcedToHold } from "./forced-repairs.ts";

needs("bwrap");

const go = (body: string) => ({
  files: {
    "main.go": `package main\n\nfunc main() {\n${body}}\n`,
    "go.mod": "module shop\n\ngo 1.21\n",
  },
  command: "go run .",
});
const rust = (body: string) => ({
  files: { "main.rs": `fn main() {\n${body}}\n` },
  command: "rustc --emit=metadata -o /tmp/main.rmeta main.rs",
});
const java = (body: string) => ({
  files: { "Main.java": `class Main {\n  static void run(String[] args) {\n${body}  }\n}\n` },
  command: "javac -d /tmp Main.java",
});

const CASES: Record<"go" | "cargo" | "maven", Record<string, Case>> = {
  go: {
    "an undeclared variable": {
      ...go("\ttotal = 3\n\tprintln(total)\n"),
      forced: [["total =", "total :="]],
      chosen: [["total = 3", "total := 0"]],
    },
    "a whole number times a fraction": {
      ...go("\tcount, price := 3, 1.5\n\tprintln(count * price)\n"),
      forced: [["(count *", "(float64(count) *"]],
      chosen: [["* price", "* int(price)"]],
    },
    "a quotient to convert": {
      ...go("\tsum, n := 3, 2\n\tvar mean float64 = sum / n\n\tprintln(mean)\n"),
      chosen: [["sum / n", "float64(sum / n)"]],
    },
  },
  cargo: {
    "a variable that is assigned twice": {
      ...rust('    let total = 1;\n    total += 2;\n    println!("{total}");\n'),
      forced: [["let total", "let mut total"]],
      chosen: [["    total += 2;\n", ""]],
    },
    "a macro without its mark": { ...rust('    println("done");\n'), forced: [["println", "println!"]] },
    "a narrow number for a wide one": {
      ...rust('    let small: u32 = 1;\n    let size: usize = small;\n    println!("{size}");\n'),
      forced: [["= small", "= small as usize"]],
    },
    "a signed number for a size": {
      ...rust('    let step: i32 = -1;\n    let size: usize = step;\n    println!("{size}");\n'),
      chosen: [["= step", "= step as usize"]],
    },
  },
  maven: {
    "a method without its brackets": {
      ...java("    System.out.println(args[0].length);\n"),
      forced: [["length", "length()"]],
      chosen: [["args[0].length", "args.length"]],
    },
    "a missing semicolon": {
      ...java("    int total = 1\n    System.out.println(total);\n"),
      forced: [["= 1", "= 1;"]],
    },
    "a fraction for a whole number": {
      ...java("    int half = 2.5;\n    System.out.println(half);\n"),
      chosen: [["2.5", "(int) 2.5"]],
    },
  },
};

describe.for(Object.entries(CASES))("where the check is a compiler: %s", ([tool, cases]) => {
  needs(tool as keyof typeof CASES);
  test.for(Object.entries(cases))("only what the error forces holds for %s", ([, it]) => expectOnlyForcedToHold(it));
});
