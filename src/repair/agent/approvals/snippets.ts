import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf, nodesOfType } from "../../../syntax/tree.ts";
import { UNKNOWN } from "./concern.ts";
import { SCRATCH } from "./places.ts";
import { FORK_BOMB, type Step } from "./shell.ts";

/** A call's arguments: each a list of words, which has more than one where the argument is a list. */
type Arguments = string[][];

const first = (args: Arguments): string => args[0]?.[0] ?? UNKNOWN;
const asShellLine = (args: Arguments): string[] => ["sh", "-c", first(args)];

/** What Python's and Node's libraries do, as the command that does the same. The first match counts. */
const CALLS: [RegExp, (args: Arguments) => string[]][] = [
  [/(^|\.)(system|popen|getoutput|getstatusoutput|execSync)$|(^|child_process\W*|cp\.)exec$/, asShellLine],
  [
    /(^|subprocess\W*|sp\.)(run|call|check_call|check_output|Popen)$/,
    (args) => (args[0]?.length === 1 ? asShellLine(args) : (args[0] ?? [])),
  ],
  [/(^|\.)(spawn|execFile)(Sync)?$/, (args) => (args[1]?.length ? args.slice(0, 2).flat() : asShellLine(args))],
  [/^pip\.(_internal\.)?main$/, (args) => ["pip", ...args.flat()]],
  [/(^|\.)(rmtree|rimraf|rm|rmdir)(Sync)?$/, (args) => ["rm", "-r", first(args)]],
  [/^os\.remove$|(^|os\.|fs\W*|promises\.)unlink(Sync)?$/, (args) => ["rm", first(args)]],
  [/^(os\.(rename|replace)|shutil\.move)$|(^|\.)renameSync$/, (args) => ["mv", ...args.flat().slice(0, 2)]],
  [/(^|\.)(write|append)File(Sync)?$/, (args) => ["tee", first(args)]],
  [/^open$/, (args) => (/^(?:[wax]|r\+)[bt+]{0,2}$/.test(args[1]?.[0] ?? "") ? ["tee", first(args)] : [])],
  [/^(os|process)\.kill(pg)?$/, (args) => ["kill", first(args)]],
  [
    /(^|\.)(urlopen|urlretrieve)$|^(fetch|axios|got)$|^(requests|httpx|axios|got|https?|require\(.(node:)?https?.\))\.(get|post|put|patch|delete|head|request)$/,
    (args) => ["curl", args.flat().find((word) => word.includes("://")) ?? UNKNOWN],
  ],
  [/(^|\.)create_connection$/, (args) => ["nc", first(args)]],
];

const HOME =
  /^(os\.homedir|require\(.(node:)?os.\)\.homedir|(pathlib\.)?Path\.home)\(\)$|^(os\.environ\[.HOME.\]|process\.env\.HOME)$/;
const CWD = /^(os\.getcwd|process\.cwd|(pathlib\.)?Path\.cwd)\(\)$/;
const PASSES_ON = /(^|\.)(Path|str|abspath|realpath|resolve|expanduser|join|Request|URL)$/;
const MAX_DEPTH = 5;

/** What a Python or JavaScript snippet would do outside its own process. */
export function snippetSteps(root: Node, cwd: string, home: string): Step[] {
  const assigned = new Map<string, Node | null>();

  function wordsOf(node: Node | null | undefined, depth = 0): string[] {
    if (!node || depth > MAX_DEPTH) return [UNKNOWN];
    const within = (parent: Node | null): string[] =>
      parent?.namedChildren.flatMap((it) => wordsOf(it, depth + 1)) ?? [];
    if (/^(template_)?string$/.test(node.type)) return [stringOf(node)];
    if (/^(list|tuple|array)$/.test(node.type)) return within(node);
    if (node.type === "identifier") return wordsOf(assigned.get(node.text), depth + 1);
    if (node.type === "keyword_argument") return wordsOf(node.childForFieldName("value"), depth + 1);
    if (node.type === "object") return [];
    return [pathOf(node, () => within(node.childForFieldName("arguments")))];
  }

  function pathOf(node: Node, args: () => string[]): string {
    if (node.text === "sys.executable") return "python";
    if (HOME.test(node.text)) return home;
    if (CWD.test(node.text)) return cwd;
    const callee = node.childForFieldName("function")?.text ?? "";
    if (/mkdtemp(Sync)?$/.test(callee)) return `${SCRATCH}/new`;
    if (!PASSES_ON.test(callee)) return UNKNOWN;
    const path = args().join("/");
    return callee.endsWith("expanduser") ? path.replace(/^~/, () => home) : path;
  }

  return nodesOfType(root, ["call", "call_expression", "assignment", "variable_declarator"]).flatMap((node): Step[] => {
    const field = (...names: string[]): Node | null =>
      names.map((name) => node.childForFieldName(name)).find(Boolean) ?? null;
    const callee = field("function")?.text.slice(-100);
    if (callee === undefined) {
      assigned.set(field("left", "name")?.text ?? "", field("right", "value"));
      return [];
    }
    if (/(^|\.)fork$/.test(callee) && ancestorsOf(node).some(isEndless)) return [{ words: [FORK_BOMB], cwd }];
    const asCommand = CALLS.find(([name]) => name.test(callee))?.[1];
    return asCommand
      ? [{ words: asCommand(field("arguments")?.namedChildren.map((it) => wordsOf(it)) ?? []), cwd }]
      : [];
  });
}

function stringOf(node: Node): string {
  const parts = node.namedChildren.filter(({ type }) => !/^string_(start|end)$/.test(type));
  const text = parts.map(({ type, text }) => (/^(interpolation|template_substitution)$/.test(type) ? UNKNOWN : text));
  return text.join("").replace(/\\(["'\\n])/g, (_, letter: string) => (letter === "n" ? "\n" : letter));
}

function isEndless(node: Node): boolean {
  const condition = node.type === "while_statement" ? node.childForFieldName("condition")?.text : "";
  return /^\(?(true|1)\)?$/i.test(condition ?? "") && !/\b(break|_?exit|return)\b/.test(node.text);
}
