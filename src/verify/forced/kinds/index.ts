import { awaiting } from "./awaiting.ts";
import { conversion } from "./conversion.ts";
import { imports } from "./imports.ts";
import { namedKeyword } from "./keywords.ts";
import type { RepairKind } from "./kind.ts";
import { nearName } from "./near-name.ts";
import { layout, syntax } from "./syntax.ts";

/** All that an error can force. Any other change is its author's choice. */
export const KINDS: readonly RepairKind[] = [syntax, imports, nearName, conversion, awaiting, namedKeyword, layout];
