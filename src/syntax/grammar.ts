import type { Node, Tree } from "web-tree-sitter";

export type { Node };

/** Every grammar has these. */
type CommonRole = "function" | "call" | "name" | "string" | "number" | "assignment" | "if" | "block" | "comment";

/** What a node is for, whatever its grammar calls it. */
export type Role =
  | CommonRole
  | "root"
  | "class"
  | "import"
  | "decorator"
  | "type"
  | "parameters"
  /** One with a type or a default. */
  | "parameter"
  /** The `a, b` of `a, b = pair`. */
  | "pattern"
  /** `global x` */
  | "outerVariable"
  | "arguments"
  | "keywordArgument"
  | "member"
  /** The `b` of `a.b` or `{ b: 1 }`, where it is no `name`. */
  | "propertyName"
  /** The `b` of `{ b }`, which is both a key and a variable. */
  | "shorthand"
  | "subscript"
  | "slice"
  /** `a..b` */
  | "range"
  | "self"
  | "binary"
  | "unary"
  | "ternary"
  | "group"
  | "await"
  | "spread"
  /** A new variable: `let x = 1`. */
  | "declaration"
  /** `x += 1` */
  | "compoundAssignment"
  /** `x++` */
  | "update"
  | "boolean"
  | "null"
  | "character"
  | "regex"
  | "stringContent"
  | "interpolation"
  /** The words between two tags. */
  | "markupText"
  | "list"
  | "mapping"
  | "pair"
  | "comprehension"
  /** The `if` of a comprehension. */
  | "filter"
  | "expressionStatement"
  | "else"
  | "switch"
  | "case"
  | "loop"
  | "break"
  | "continue"
  | "return"
  | "yield"
  | "throw"
  | "try"
  | "catch"
  | "finally"
  /** An assertion that is not a call. */
  | "assertion";

/** For each role its node types, with spaces between them. */
export type Roles = Record<CommonRole, string> & Partial<Record<Role, string>>;

/** In `os.path.join(a, b)`, `callee` is `os.path.join`, `name` is `join` and `receiver` is `os.path`. */
export type Call = { callee: Node; name: Node; receiver: Node | null; list: Node | null; args: Node[] };

export type Branch = { condition: Node; taken: Node | null; otherwise: Node | null };

export type Grammar = {
  /** As in the name of its tree-sitter file. */
  name: string;
  roles: Roles;
  /** For the calls and branches that do not use tree-sitter's customary fields. Null for those that do. */
  readCall?: (node: Node) => Call | null;
  readBranch?: (node: Node) => Branch | null;
  /** Whether this node is a test, or a group of them, that stands in a file of product code. */
  isInlineTest?: (node: Node) => boolean;
};

const grammars = new WeakMap<Tree, Grammar>();

export function setGrammar(tree: Tree, grammar: Grammar): void {
  grammars.set(tree, grammar);
}

export function grammarOf(node: Node): Grammar {
  const grammar = grammars.get(node.tree);
  if (!grammar) throw new Error("This tree did not come from `parse`.");
  return grammar;
}
