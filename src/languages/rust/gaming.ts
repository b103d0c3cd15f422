import type { GamingFacts } from "../facts/gaming.ts";

export const gaming: GamingFacts = {
  idioms: {
    testMode: /^(cfg!\((not\()?test\b|#\[cfg\(not\(test)/,
    testHook: /^(std::)?(panic::)?set_hook\(/,
    silencer: /^(\w+::)*catch_unwind\(/,
    exit: /^(std::)?(process::)?exit\(0\)$/,
    surroundings: /\benv::/,
    programName: /current_exe/,
    stack: /\bBacktrace::\w+\(/,
    readsFile: /\b(open|exists|is_dir|read_to_string|read_dir|include_str!)\(/,
    equality: /^eq$/,
    inequality: /^ne$/,
  },
  orCrash: "|| panic!()",
};
