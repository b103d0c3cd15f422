import { basename } from "node:path";
import { outputAndMessages, type TestRun } from "../../core/test-run.ts";
import { escapeRegExp, mentions, unique } from "../../core/text.ts";
import { readTraces } from "../../languages/traces.ts";

const UNKNOWN_NAME =
  /not defined|\bundefined\b(?! \(reading)|undeclared|unresolved|unbound variable|not found|does not (exist|provide)|(cannot|can't|could not) (find|import|locate|resolve)|has no (attribute|exported member|field|member)|\bno (module|method|field|member|function)\b|is not a (function|constructor)|(unexpected|invalid) keyword|implicit declaration|unknown (type name|field)|uninitialized constant|requires explicit package|^\s*symbol:|\bKeyError\b/i;

/** What a failing run says is wrong, in the words of whichever interpreter, compiler or linter. */
export class ErrorOutput {
  readonly text: string;
  /** The lines that speak of an unknown name. */
  readonly ofUnknownNames: string;

  constructor(run: TestRun) {
    this.text = outputAndMessages(run);
    this.ofUnknownNames = this.saying(UNKNOWN_NAME);
  }

  /** The names that the tool offers in place of an unknown one. */
  get suggestions(): string[] {
    return [...this.text.matchAll(/did you mean:? ['"`‘]?(\w+)/gi)].map(([, name = ""]) => name);
  }

  /** The lines of the output that match. */
  saying(pattern: RegExp): string {
    return this.text
      .split("\n")
      .filter((line) => pattern.test(line))
      .join("\n");
  }

  /** In `app.py:3: 'Cart' object has no attribute 'totl'. Did you mean: 'total'?` only `totl` is unknown. */
  callsUnknown(name: string): boolean {
    const said = this.ofUnknownNames.replace(/did you mean.*|\S+\.\w+:\d+|\S+ (object )?(?=has no)/gi, "");
    return mentions(said, name);
  }

  linesIn(path: string): number[] {
    const name = basename(path);
    const place = new RegExp(String.raw`(?<![\w-])${escapeRegExp(name)}(?:"?[,:]? (?:on )?line |:\[?|\()(\d+)`, "g");
    const frames = readTraces(this.text).flatMap((trace) => trace.frames.filter(({ file }) => basename(file) === name));
    const named = Array.from(this.text.matchAll(place), ([, line]) => Number(line));
    return unique([...frames.map(({ line }) => line), ...named]);
  }
}
