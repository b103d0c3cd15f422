/** How compilers, shells, linters and readers of settings say that a file does not parse, where they name no type of error. */
export const SYNTAX_ERROR_WORDS = [
  /syntax error|invalid.syntax|pars(e|ing) ?error|\bTS1\d{3}\b/,
  /\bunclosed\b|unterminated|not terminated|missing terminating|closing delimiter|Missing right curly/,
  /unexpected (token|EOF|end)|end of file while/,
  /expected (one of )?['`‘"][;,:(){}[\]]['`’"]|expected '\w+', found|expected declaration or statement/,
  /('[;,:(){}[\]]'|<identifier>) expected|' expected(\.?$| near)|illegal start of|class, interface,.* expected/,
  /missing separator|TOMLDecodeError|invalid TOML|\(at line \d|EJSONPARSE/,
];
