import type { Command } from "../../core/command.ts";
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

const LINTING =
  /^((npm|pnpm|yarn)( run)? (lint\S*|typecheck)|make lint|(npx |python3? -m )?(eslint|prettier|standard|xo|biome|ruff|flake8|mypy|pylint|black|tsd)|go vet|cargo (clippy|fmt))( |$)|\btsc .*--noEmit/;

export function isLinting(words: Command): boolean {
  return LINTING.test(words.join(" "));
}
