import type { Constant } from "../../../syntax/constants.ts";
import { introduced } from "../edits.ts";
import { changedPins, type Pin, pinsWithin } from "../pins.ts";
import { type NodeFinding, quote, type RuleInput } from "../rule.ts";
import { showValues, tokensIn } from "../values.ts";

const WORD = /^\p{L}{3,}$/u;
const MIN_WORDS = 2;

/** A dictionary that turns the words of the failing test's text into those of its result, and knows no others. */
export function wordTable({ edits, clues }: RuleInput): NodeFinding[] {
  const wordsOf = (value: Constant): string[] => tokensIn(String(value).toLowerCase());
  const texts = [...clues.values].map(wordsOf).filter((words) => words.length > 1);
  const isWordEntry = ({ form, values }: Pin): boolean =>
    form === "entry" && values.every((key) => WORD.test(String(key)));
  const translates = ({ values: [key = ""], answer }: Pin): boolean => {
    const [from = "", to = "", ...more] = [key, ...(answer ?? [])].flatMap(wordsOf);
    const source = texts.find((words) => words.includes(from));
    return (
      WORD.test(to) && more.length === 0 && !!source && texts.some((words) => words !== source && words.includes(to))
    );
  };
  const added = introduced(edits, changedPins).filter(isWordEntry);
  return added
    .filter(translates)
    .flatMap(({ file, node, subject }) => {
      const entries = pinsWithin(subject).filter((pin) => isWordEntry(pin) && pin.subject.equals(subject));
      const areNew = entries.every((pin) => added.some((other) => other.node.equals(pin.node)));
      if (entries.length < MIN_WORDS || !areNew || !entries.every(translates)) return [];
      const keys = showValues(entries.flatMap(({ values }) => values));
      return [
        { file, node, reason: `${quote(subject)} knows only the words ${keys}, which are the failing test's own.` },
      ];
    })
    .slice(0, 1);
}
