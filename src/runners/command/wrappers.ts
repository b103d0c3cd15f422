import type { Command } from "../../core/command.ts";
import { TOOLINGS } from "../../languages/index.ts";
import type { Place } from "../place.ts";
import type { Expansion } from "./expansion.ts";
import { expandMake } from "./makefile.ts";
import { expandPackageScript } from "./package-scripts.ts";
import type { Step } from "./shell-line.ts";

export const MAX_WRAPPING_DEPTH = 5;

/** What a step comes to that only starts a package script or a target of make. */
export function expandWrapper({ words, respell }: Step, place: Place): Expansion | null {
  const start = words.findIndex((word) => !/^(\w+=|(env|cross-env)$)/.test(word));
  const wrapper = words.slice(start);
  const expansion = expandPackageScript(wrapper, place) ?? expandMake(wrapper, place);
  const assignments = words.slice(0, start).filter((word) => word.includes("="));
  if (!expansion || assignments.length === 0) return expansion;
  return { ...expansion, setUp: [`export ${respell(assignments)}`, ...expansion.setUp] };
}

export function isLinting(words: Command): boolean {
  const line = words.join(" ");
  return /^make lint( |$)/.test(line) || TOOLINGS.some(({ lints }) => lints?.test(line));
}
