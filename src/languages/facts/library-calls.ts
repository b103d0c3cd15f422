/**
 * What a call does outside its process, named by the program that does the same with the call's first argument. Also:
 * `sh` takes a line or a list of words, `spawn` a program and a list, `main` the arguments of the program that its module
 * is, and `open` a file and a mode.
 */
export type CallEffect =
  "rm -r" | "rm" | "mv" | "tee" | "kill" | "curl" | "nc" | "fork" | "sh" | "spawn" | "main" | "open";

/** How to read code that is given to an interpreter as an argument, before it is allowed to run. */
export type LibraryCalls = {
  /** The interpreter's flags that code follows. */
  codeFlag: RegExp;
  /** Each matches what is called, as it is written. The first match counts. */
  effects: Partial<Record<CallEffect, RegExp>>;
  /** Each matches an expression that gives that path. */
  paths: { home: RegExp; cwd: RegExp; temporary: RegExp; interpreter?: RegExp };
  /** Matches the functions that give their arguments back as one path or address, and those that also expand `~`. */
  joinsPath: RegExp;
  expandsHome?: RegExp;
};
