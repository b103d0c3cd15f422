/** How to read a runner's arguments. The patterns match an option's name. */
export type OptionSyntax = {
  /** Options whose value is the next word. */
  valued: RegExp;
  /** Options whose values are all the words up to the next option. */
  listing?: RegExp;
  /** Options that choose tests, or that fail a run for leaving tests out. */
  choosing: RegExp;
  /** Whether a word that follows an unknown option chooses tests, or is that option's value. */
  isTarget?: (word: string, option: string) => boolean;
};

/** Sorts arguments into the targets and the options that hold whichever tests are run. */
export function sortArguments(args: readonly string[], syntax: OptionSyntax): { options: string[]; targets: string[] } {
  const { valued, listing, choosing, isTarget = () => true } = syntax;
  const options: string[] = [];
  const targets: string[] = [];
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") continue;
    if (!word.startsWith("-")) {
      targets.push(word);
      continue;
    }
    const [next = "-"] = words;
    const isDropped = choosing.test(word.split("=", 1)[0] ?? "");
    const mayHaveValue = !isDropped && !word.includes("=") && !next.startsWith("-");
    const value = valued.test(word) || (mayHaveValue && !isTarget(next, word)) ? words.splice(0, 1) : [];
    while (listing?.test(word) && words[0]?.startsWith("-") === false) value.push(...words.splice(0, 1));
    if (!isDropped) options.push(word, ...value);
  }
  return { options, targets };
}

/** For arguments that go to another program after a marker such as `--`. */
export function splitAt(marker: string, args: readonly string[]): [readonly string[], readonly string[]] {
  const at = args.indexOf(marker);
  return at === -1 ? [args, []] : [args.slice(0, at), args.slice(at + 1)];
}

/** `args` without a flag, or null if they do not have it. */
export function without(flag: RegExp, args: readonly string[]): string[] | null {
  return args.some((arg) => flag.test(arg)) ? args.filter((arg) => !flag.test(arg)) : null;
}
