import { HASH_COMMENT, type Lexicon, SLASH_COMMENT } from "../../syntax/tokens.ts";

const SLASH_OR_HASH = { ...SLASH_COMMENT, pattern: `${SLASH_COMMENT.pattern}|${HASH_COMMENT.pattern}` };

/** The languages that have no grammar here, and their extensions. */
export const OTHER_LEXICONS: [lexicon: Lexicon, extensions: string][] = [
  [{ comment: SLASH_COMMENT, isFreeForm: true }, "kt kts scala c h cc cpp cxx hh hpp cs swift dart zig"],
  [{ comment: SLASH_COMMENT }, "vue svelte groovy cu m mm fs d v sol"],
  [{ comment: SLASH_OR_HASH, isFreeForm: true }, "php"],
  [{ comment: HASH_COMMENT }, "pyx zsh ksh fish bats ps1 pl pm t raku cr ex exs r jl nim tcl awk sed jq coffee"],
  [{ comment: { pattern: String.raw`--.*|/\*[\s\S]*?(?:\*/|$)`, opening: "--" } }, "sql lua hs elm adb ads"],
  [{ comment: { pattern: ";.*", opening: ";" } }, "clj cljs cljc el lisp scm rkt"],
  [{ comment: { pattern: "%.*", opening: "%" } }, "erl hrl"],
  [{ comment: { pattern: String.raw`\(\*[\s\S]*?(?:\*\)|$)`, opening: "(*", closing: " *)" } }, "ml mli pas"],
  [{ comment: { pattern: "!.*", opening: "!" } }, "f90 f95"],
];
