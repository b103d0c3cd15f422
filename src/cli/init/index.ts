import { cnb, gitea, github, gitlab } from "./ci.ts";
import { jetbrains } from "./jetbrains.ts";
import type { InitTarget } from "./target.ts";

export const TARGETS = { github, gitlab, gitea, cnb, jetbrains } satisfies Record<string, InitTarget>;
