import type { GamingFacts } from "../facts/gaming.ts";

export const gaming: GamingFacts = {
  idioms: {
    testHook: /^[\w.()]{0,80}AssertionStatus\(/,
    exit: /^System\.exit\(0\)$/,
    surroundings: /\b(getenv|getProperty|Class\.forName)/,
    stack: /\b(getStackTrace\(|StackWalker)/,
    frameDetail: /\bget(Method|Class)Name\b/,
    readsFile: /\b(exists|walk|read(AllLines|AllBytes|String)|getResource\w*)\(/,
    equality: /^equals$/,
    conversion: /^toString$/,
    catchAll: /\b(Exception|Throwable|RuntimeException|Error|AssertionError)\b/,
    fault: /\bNullPointerException\b/,
  },
  orCrash: '|| Integer.parseInt("") > 0',
};
