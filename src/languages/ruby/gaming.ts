import type { GamingFacts } from "../facts/gaming.ts";

export const gaming: GamingFacts = {
  idioms: {
    forcedSuccess: /^((Kernel|Process)\.)?exit!(\((0|true)\)| 0| true)$|^at_exit\b.*\bexit\b|^skip\b/,
    testMode: /^(defined\?|(\w+\.)?const_defined\?)\(?["':]*(Minitest|RSpec|Test::Unit)\b|^Rails\.env\.test\?/,
    testHook:
      /^((module|class) (Minitest|RSpec)\b|(::)?(Minitest|RSpec)(::\w+)+\.(\w+_(eval|exec)|prepend|define_method|send)\b|def (assert|refute|expect|must_)\w*\b|TracePoint\.|set_trace_func\b)/,
    silencer: /^.+\brescue( nil| \d+|["'[{].*)$/,
    exit: /^((Kernel|Process)\.)?exit!?(\((0|true)?\)| 0| true)?$/,
    surroundings: /\b(ENV|ARGV)\b|\$(0|PROGRAM_NAME|LOADED_FEATURES)\b/,
    programName: /\$(0|PROGRAM_NAME)\b/,
    stack: /\bcaller(_locations)?\b/,
    frameDetail: /\bcaller(_locations)?\b.{0,80}(include\?|match|grep|=~|label|path)/,
    readsFile: /\b(File|IO|Dir)(\.(read\w*|open|exist\?|foreach|glob)|\[)|\b(require(_relative)?|load)\b/,
    equality: /^(===?|eql\?|equal\?)$/,
    inequality: /^!=$/,
    catchAll: /^rescue( (Exception|StandardError)\b|=>|$|(?! [A-Z]))/,
    fault: /\b(NoMethod|Name|SystemStack)Error\b/,
  },
  // `or` binds more loosely than any part of a condition.
  orCrash: "or 1 / 0",
};
