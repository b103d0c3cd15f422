import type { Idioms } from "../facts/gaming.ts";

/** The common spellings in code that has no grammar here. Each is looked for anywhere in a statement. */
export const OTHER_IDIOMS: Idioms = {
  testMode:
    /\b(HARNESS_\w+|BATS_\w+|PHPUNIT\w*|DARN_\w+|Test(::|\/)(More|Builder)|PHPUnit|busted|luaunit)\b|(\$0|PROGRAM_NAME|\b((argv?|ARGV?)\[0\]|caller|BASH_SOURCE|SCRIPT_NAME|debug_backtrace|getinfo|traceback)).*([Tt]est|[Ss]pec|[Cc]heck|\.t\b)/,
  testHook:
    /^(\*[\w:]*::(is\w*|ok|like)=|(_G\.)?assert\w*=|(function|def|sub|proc|#define) (assert\w*)\b|#define NDEBUG|trap.*exit 0|END\{.*\$\?=0|at_exit.*exit)/,
  silencer:
    /\brescue( (Exception|StandardError))?(=>\w+)?$|\brescue( nil| \d|["'])|\bx?pcall\(|\beval\{|\bcatch\((\.\.\.|\\?(Throwable|Exception)\b)/,
  exit: /(^|[^\w.]|os\.)_?exit!?(\((0|true)?\)| 0|;|$)/,
};

/** The files in which `exit` only ends the input. */
export const EXIT_ENDS_INPUT = /\.awk$/;
