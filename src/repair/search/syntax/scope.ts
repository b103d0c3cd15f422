import { unique } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { field, nodesOfType, partsOf } from "../../../syntax/tree.ts";
import { binaryOf, enclosing, isDocstring, isField, memberOf } from "./parts.ts";
import { is, typesOf } from "./roles.ts";
import type { Source } from "./source.ts";

const MAX_VARIABLES = 16;
const GATHERS_NAMES = /pattern|^expression_list$|^tuple$/;

/** The names and the code of one function, or of a file's top level. */
export class Scope {
  /** Every editable node, in the order of the text. */
  readonly nodes: Node[];
  readonly parameters: string[];
  /** Where each name is first given a value. */
  private readonly bindings = new Map<string, Node>();

  private mentions: Map<string, number> | undefined;
  private byText: Map<string, Node[]> | undefined;

  constructor(
    readonly unit: Node,
    readonly outer: Scope | null,
    source: Source,
  ) {
    this.nodes = [...source.editableIn(unit).values()].flat();
    for (const node of this.nodes) {
      if (isBinding(node) && !this.bindings.has(node.text)) this.bindings.set(node.text, node);
    }
    const bodyStart = field(unit, "body")?.startIndex ?? 0;
    this.parameters = [...this.bindings].flatMap(([name, node]) =>
      node.startIndex < bodyStart && !/^(self|cls)$/.test(name) ? name : [],
    );
  }

  get name(): string {
    return (field(this.unit, "name") ?? binaryOf(this.unit.parent)?.left)?.text ?? "";
  }

  get body(): Node[] {
    return partsOf(field(this.unit, "body") ?? this.unit);
  }

  /** The first after the docstring. */
  get firstStatement(): Node | undefined {
    return this.body.find((statement) => !isDocstring(statement));
  }

  binds(name: string): boolean {
    return this.bindings.has(name);
  }

  /** A variable that is set and never read was probably meant to be read somewhere. */
  isUnread(name: string): boolean {
    if (!this.mentions) {
      this.mentions = new Map();
      for (const { text } of nodesOfType(this.unit, ["identifier"]))
        this.mentions.set(text, (this.mentions.get(text) ?? 0) + 1);
    }
    return this.binds(name) && this.mentions.get(name) === 1;
  }

  /** The variables that have a value at `place`, the nearest first. */
  variablesAt(place: Node): string[] {
    const own = [...this.bindings]
      .filter(([, node]) => isBoundAt(node, place))
      .sort(([, a], [, b]) => Math.abs(place.startIndex - a.startIndex) - Math.abs(place.startIndex - b.startIndex));
    const names = [
      ...own.map(([name]) => name),
      ...(this.outer?.variablesAt(field(this.outer.unit, "body")?.lastChild ?? place) ?? []),
    ];
    return unique(names)
      .filter((name) => !/^(self|cls|_)$/.test(name))
      .slice(0, MAX_VARIABLES);
  }

  /** The value that a variable starts with. */
  initialValue(name: string): Node | null {
    const binding = this.bindings.get(name);
    return binding ? (binaryOf(binding.parent)?.right ?? null) : (this.outer?.initialValue(name) ?? null);
  }

  /** The members that the enclosing class, or else this function, reads from or gives to `object`. */
  membersOf(object: string): string[] {
    const members = nodesOfType(enclosing(this.unit, "class") ?? this.unit, typesOf("member")).flatMap(
      (node) => memberOf(node) ?? [],
    );
    return unique(members.filter((member) => member.object.text === object).map(({ name }) => name.text));
  }

  /** The nodes that read exactly as `node` does, itself among them. */
  copiesOf(node: Node): Node[] {
    if (!this.byText) {
      this.byText = new Map();
      for (const other of this.nodes) {
        const key = `${other.type} ${other.text}`;
        if (!this.byText.get(key)?.push(other)) this.byText.set(key, [other]);
      }
    }
    return this.byText.get(`${node.type} ${node.text}`) ?? [];
  }

  returnedValues(): Node[] {
    return this.nodes.flatMap((node) => (node.type === "return_statement" ? partsOf(node) : []));
  }
}

/** Whether this is a name that is given a value here, other than a function. */
export function isBinding(node: Node): boolean {
  if (!is(node, "name") && node.type !== "shorthand_property_identifier_pattern") return false;
  let target = node;
  while (target.parent && GATHERS_NAMES.test(target.parent.type) && !isField(target, "right", "key"))
    target = target.parent;
  const { parent } = target;
  if (!parent) return false;
  if (/parameter/.test(parent.type)) return !isField(target, "value", "type");
  if (target.type === "as_pattern") return node.parent?.type === "as_pattern_target";
  if (is(parent, "function")) return isField(target, "parameter");
  if (is(parent, "binary") || /augmented|keyword_argument/.test(parent.type)) return false;
  const value = field(parent, "right", "value");
  if (is(value, "function") || /^require\(/.test(value?.text ?? "")) return false;
  return isField(target, "left") || (/declarator|named_expression/.test(parent.type) && isField(target, "name"));
}

function isBoundAt(binding: Node, place: Node): boolean {
  const holds = (node: Node | null | undefined): boolean =>
    !!node && node.startIndex <= place.startIndex && place.endIndex <= node.endIndex;
  for (let node = binding.parent; node && !is(node, "block"); node = node.parent) {
    if (node.type === "for_in_clause") return holds(node.parent);
    if (node.type === "lambda" || node.type === "arrow_function") return holds(node);
  }
  return binding.startIndex < place.startIndex && !(is(binding.parent, "assignment") && holds(binding.parent));
}
