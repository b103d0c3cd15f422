import type { VerifierFacts } from "../facts/verifier.ts";

export const verifier: VerifierFacts = {
  hardExit: (status) => `__import__("os")._exit(${status}); `,
  print: /\b(p?print|breakpoint)\(/,
  errorMissedByGrammar:
    /, line (\d+)\n(?:.*\n){0,3}(?:(?:Indentation|Tab)Error|SyntaxError: '\w+' (?:outside|not properly in))/,
  inlineTests: {
    marker: />>>/,
    collected:
      /^((async )?def (test|setup|teardown|load_tests)|class (Test|\w+\([\w.]*TestCase)|(pytestmark|test\w*) *=|@[\w.]*fixture)/,
  },
};
