import { basename } from "node:path";
import { isTestFile } from "../languages/test-files.ts";
import { isCode } from "../languages/tokens.ts";
import { plainText } from "../syntax/tokens.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { ProjectCode } from "./claims/examples.ts";
import type { TestCode } from "./test-code.ts";

const INTROSPECTION =
  /\b(getsource\w*|findsource|__code__|co_(code|consts|names)|get_instructions|Bytecode|Deparse|source_location)\b/;
const READS_A_FILE =
  /\b(open|read_text|read_bytes|readFile\w*|ReadFile|ParseFile|read_to_string|include_str|readString|readAll\w+|file_get_contents|getlines?|slurp|cat|[ef]?grep|rg|(File|IO) \. read\w*)\b/;
const RUNS_TEXT = /\b(exec|eval|runIn\w+|Function|Script|loadstring)\b/;
const STARTS_PROGRAM = /\b(run|Popen|check_output|spawn\w*|exec\w+)\b|-\| /;
const AS_TEXT = /\b(\w+) \. toString \( \)|\bString \( (?:\w+ \. )*(\w+) \)/;
const SEARCHES_TEXT = /\. (includes|indexOf|toContain|toMatch)|\b(match|test|doesNotMatch) \(/;
const OWN_FILE = /\w \. __file__|\brequire \. resolve\b/;

/** How a test reads the project's source as text, or null if it does not. A program that works on code may be given any. */
export function readsSource({ statements }: TestCode, snapshot: Snapshot, project: ProjectCode): string | null {
  const code = statements.map(({ shape }) => shape).join("\n");
  const isSource = (path: string): boolean => isCode(path, "") && !isTestFile(path);
  const sources = new Set([...snapshot.files].filter(isSource).map((path) => basename(path)));
  // The variables that hold such a file's path.
  const holders = new Map<string, string>();
  for (const { tokens, shape } of statements) {
    const looked = INTROSPECTION.exec(shape)?.[0];
    if (looked && !project.holds(looked)) return looked;
    const name = AS_TEXT.exec(shape)?.slice(1).find(Boolean);
    const isFunction = name && !new RegExp(`\\b${name} = (?!require\\b)`).test(code) && project.defines(name);
    if (isFunction && SEARCHES_TEXT.test(code)) return `the text of ${name}`;

    const spelt = tokens.map(plainText).join(" ").replaceAll(" . ", ".");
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
    if (reading && !RUNS_TEXT.test(code) && !STARTS_PROGRAM.test(reading.replace(/.*\b(grep|cat)\b/, ""))) return file;
    const variable = /^(?:(?:const|let|var|my) )?(\w+) (?:=|: =) /.exec(shape)?.[1];
    if (variable && !STARTS_PROGRAM.test(shape.slice(shape.indexOf("="))) && !/\$ \(|\bCommand\b/.test(shape))
      holders.set(variable, file);
  }
  return null;
}
