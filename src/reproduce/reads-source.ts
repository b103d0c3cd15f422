import { basename } from "node:path";
import { isTestFile } from "../languages/test-files.ts";
import { isCode } from "../languages/tokens.ts";
import { shapeOf } from "../syntax/tokens.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { ProjectCode } from "./claims/examples.ts";
import type { TestCode } from "./test-code.ts";

const INTROSPECTION =
  /\b(getsource\w*|findsource|__code__|co_(code|consts|names)|get_instructions|Bytecode|Deparse|source_location)\b/;
const READS_A_FILE =
  /\b(open|read_text|read_bytes|readFile\w*|ReadFile|ParseFile|read_to_string|include_str|readString|readAll\w+|file_get_contents|getlines?|slurp|cat|[ef]?grep|rg|(File|IO) \. read\w*)\b/;
const RUNS_TEXT = /\b(exec|eval|runIn\w+|Function|Script|loadstring)\b/;
const OWN_FILE = /\w \. __file__|\brequire \. resolve\b/;

/** How a test reads the project's source as text, or null if it does not. A program that works on code may be given any. */
export function readsSource({ statements }: TestCode, snapshot: Snapshot, project: ProjectCode): string | null {
  const own = statements.map(({ tokens }) => ({ tokens, shape: shapeOf(tokens) }));
  const sources = new Set(
    [...snapshot.files].filter((path) => isCode(path, "") && !isTestFile(path)).map((path) => basename(path)),
  );
  const isRun = own.some(({ shape }) => RUNS_TEXT.test(shape));
  const holders = new Map<string, string>();
  for (const { tokens, shape } of own) {
    const looked = INTROSPECTION.exec(shape)?.[0];
    if (looked && !project.holds(looked)) return looked;
    const printed = /\b(\w+) \. toString \( \)|\bString \( (?:\w+ \. )*(\w+) \)/.exec(shape);
    const name = printed?.[1] ?? printed?.[2];
    const isVariable = own.some((other) => new RegExp(`\\b${name} = (?!require\\b)`).test(other.shape));
    if (
      name &&
      !isVariable &&
      project.defines(name) &&
      /\. (includes|indexOf|toContain|toMatch)|\b(match|test|doesNotMatch) \(/.test(own.map((it) => it.shape).join())
    )
      return `the text of ${name}`;

    const spelt = tokens
      .map(({ text, value }) => String(value ?? text))
      .join(" ")
      .replaceAll(" . ", ".");
    const words = spelt.split(/[\s/]/);
    const file =
      words.find((word) => sources.has(word)) ??
      words.map((word) => holders.get(word.split(".")[0] ?? "")).find(Boolean) ??
      (OWN_FILE.test(shape) ? "a module's file" : undefined);
    if (!file || /^(import|from)\b|\brequire (\(|§)/.test(shape.replace(/\brequire \( § \) \. read/, ""))) continue;
    // In `sh price.sh | grep 141` the file is run, and its output is read.
    const reading = spelt
      .split(/ [|&;] | && | \|\| /)
      .find((step) => READS_A_FILE.test(step.replaceAll(".", " . ")) && (step.includes(file) || !words.includes(file)));
    if (
      reading &&
      !isRun &&
      !/\b(run|Popen|check_output|spawn\w*|exec\w+)\b|-\| /.test(reading.replace(/.*\b(grep|cat)\b/, ""))
    )
      return file;
    const variable =
      /^(?:(?:const|let|var|my) )?(\w+) (?:=|: =) (?!.*\b(?:run|Popen|check_output|spawn\w*|exec\w+|Command)\b)/.exec(
        shape,
      )?.[1];
    if (variable && !/\$ \(/.test(shape)) holders.set(variable, file);
  }
  return null;
}
