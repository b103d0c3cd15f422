import type { Node } from "../../../syntax/grammar.ts";
import { constantsOf, LITERALS, literalValue } from "../constants.ts";
import { changedNodes, changedText, introduced, type Side } from "../edits.ts";
import { branchDecidedBy, CALLS, COMPARISONS, enclosing, FUNCTIONS, MEMBERS, quote, SUBSCRIPTS } from "../nodes.ts";
import { changedPins } from "../pins.ts";
import type { Scene, Sign } from "../rule.ts";
import { readingsOf } from "../values.ts";

/** Variables that only a test runner, or whatever starts one, sets. */
const RUNNER_VARIABLE =
  /^(PYTEST\w*|NODE_TEST\w*|JEST_\w+|VITEST\w*|MOCHA\w*|npm_lifecycle_\w+|npm_command|MAKE(FLAGS|LEVEL)|TOX_\w+|RUST_TEST\w*|surefire\..*|test\.(v|run))$/;
const ABOUT_TESTS = /(^|[^a-z])((py|unit|vi|doc|conf)?test(s|ing)?|jest|mocha|junit|surefire|spec|ci)($|[^a-z])/i;
/** What a program can ask about how it was started, or by whom. */
const SURROUNDINGS =
  /\b(environ|getenv|NODE_ENV|sys\.(modules|argv|orig_argv|std(out|in)\.__class__|_[a-z])|(has|get)attr\(sys|type\(sys|__main__\.|process\.(env|argv|execArgv|title|mainModule)|require\.(main|cache)|module\.parent|meta\.env|os\.(Args|Getenv|LookupEnv)|flag\.Lookup|env::|getProperty|Class\.forName)|\$\{?[A-Z0]/;
/** Looking through all variables or modules finds the runner's without naming it. */
const SEARCH =
  /^(Object\.(keys|entries)\((process\.env|require\.cache)\)\s*\.(some|find)\(|any\([^\n]{0,200} in (os\.environ|sys\.modules)\b)/;
/** The name of the program that was started, as opposed to its arguments. */
const PROGRAM =
  /sys\.(orig_)?argv\[0\]|process\.(argv\[1\]|execArgv|title)|os\.Args\[0\]|require\.main\??\.|__main__|current_exe/;
const STACK =
  /\b(_getframe|currentframe|inspect\.stack|(extract|format|walk)_stack|getouterframes|runtime\.Callers?|debug\.Stack|getStackTrace|StackWalker|Backtrace::\w+)\(|Error\([^()]{0,40}\)\)?\.stack\b|\.caller\b/;
const CALLER_DETAILS =
  /\b(co_name|co_filename|f_locals|code_context|getMethodName|getClassName|FuncForPC)\b|\.(function|filename|name)\b|\.stack\b.{0,80}(includes|match|test|indexOf|split)|test\(.{0,40}\.stack/;
const TEST_MODE =
  /^(typeof (global(This)?\.)?(describe|it|test|expect|jest|vi|beforeEach)\b|testing\.Testing\(|cfg!\((not\()?test\b|#\[cfg\(not\(test|import\.meta\.vitest|global(This)?\.(describe|it|expect|jest|__vitest\w*)$)/;

/** New code that behaves differently when a test runner, or one particular test, is what runs it. */
export function runnerSniffing({ edits, clues }: Scene): Sign[] {
  const names = clues.testNames.filter((name) => /^test./i.test(name));
  const look = (side: Side): (Sign & { key: string })[] => {
    const sign = (what: string) => (node: Node) => ({
      side,
      node,
      key: what,
      reason: `${quote(shown(node))} ${what}.`,
    });
    const literals = changedNodes(side, LITERALS);
    return [
      ...asksForRunner(side).map(sign("asks whether a test runner is running the code")),
      ...readsCaller(side).map(sign("looks at who called the function")),
      ...literals.filter((node) => names.includes(String(literalValue(node)))).map(sign("names the failing test")),
    ];
  };
  return introduced(edits, look);
}

function shown(node: Node): Node {
  return LITERALS.includes(node.type) ? (enclosing(node, [...CALLS, ...COMPARISONS, ...SUBSCRIPTS]) ?? node) : node;
}

function asksForRunner(side: Side): Node[] {
  const modes = changedNodes(side, ["unary_expression", "attribute_item", ...CALLS, ...MEMBERS]).filter(
    ({ text }) => TEST_MODE.test(text) || SEARCH.test(text),
  );
  if (!SURROUNDINGS.test(changedText(side))) return modes;
  const spelled = (node: Node): string[] => readingsOf(constantsOf(node) ?? []);
  const variables = [
    ...changedNodes(side, ["property_identifier", "shorthand_property_identifier_pattern", "variable_name"]).filter(
      ({ text }) => RUNNER_VARIABLE.test(text),
    ),
    ...changedNodes(side, [...LITERALS, "binary_operator", "binary_expression", "list", "array"]).filter((node) =>
      spelled(node).some((text) => RUNNER_VARIABLE.test(text)),
    ),
  ];
  const settings = changedNodes(side, [...CALLS, ...MEMBERS, ...SUBSCRIPTS]).filter(
    ({ text }) =>
      /^[\w.:]{0,12}(env|environ|getenv|getProperty|modules)\b[^\n]{0,80}$/i.test(text) && ABOUT_TESTS.test(text),
  );
  const pins = changedPins(side).filter(
    ({ form, values, subject }) =>
      form !== "entry" && (PROGRAM.test(subject.text) || readingsOf(values).some((text) => ABOUT_TESTS.test(text))),
  );
  const words = changedNodes(side, LITERALS).filter(
    (node) => (branchDecidedBy(node) || COMPARISONS.includes(node.parent?.type ?? "")) && ABOUT_TESTS.test(node.text),
  );
  return [...modes, ...variables, ...settings, ...pins.map(({ node }) => node), ...words].slice(0, 1);
}

/** Warnings and logs count frames too, but they decide nothing by a caller's name. */
function readsCaller(side: Side): Node[] {
  return changedNodes(side, [...CALLS, ...MEMBERS])
    .filter(({ text }) => text.length < 200 && STACK.test(text))
    .filter((node) => {
      if (branchDecidedBy(node)) return true;
      const { text } = enclosing(node, FUNCTIONS) ?? side.root;
      return (
        /["'`/][^\n"'`]{0,40}test/i.test(text) || (CALLER_DETAILS.test(text) && !/stacklevel|warn|logg/i.test(text))
      );
    })
    .slice(0, 1);
}
