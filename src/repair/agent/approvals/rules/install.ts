import { ECOSYSTEMS } from "../../../../languages/index.ts";
import { OTHER_INSTALLS } from "../../../../languages/other/ecosystem.ts";
import { type ApprovalRule, hasFlag, operandsBeside } from "../concern.ts";

/** Each is matched against a program and its operands. */
const INSTALLS = [
  ...ECOSYSTEMS.flatMap(({ installs }) => installs ?? []),
  OTHER_INSTALLS,
  /^(apt|apt-get|dnf|yum|brew|conda|mamba|micromamba) (install|reinstall|update|upgrade|create)\b|^apk add\b/,
];
/** `uv --python 3.12 sync` has the flags of `uv run`. */
const WRAPPER_FLAGS = ECOSYSTEMS.flatMap(
  ({ wrappers = {} }) => Object.values(wrappers).join(" ").match(/--\w+/g) ?? [],
);
const TAKES_VALUE = new RegExp(
  `^(-C|--(prefix|cwd|dir|directory|project|filter|workspace)|${WRAPPER_FLAGS.join("|")})$`,
);
const OFFLINE = /^--(offline|no-index)$/;

export const install: ApprovalRule = ({ program, args }, { isSandboxed }) => {
  const line = [program, ...operandsBeside(TAKES_VALUE, args)].join(" ");
  const installs =
    INSTALLS.some((pattern) => pattern.test(line)) ||
    (program === "npx" && /^(-y|--yes)$/.test(args[0] ?? "")) ||
    (program === "pacman" && /^-S[yu]*$/.test(args[0] ?? ""));
  // Offline and in a sandbox, an install asks for nothing that the command does not have.
  if (!installs || (isSandboxed && hasFlag(args, OFFLINE)) || (program === "yarn" && args[0] === "-v")) return null;
  return { kind: "install", what: `install packages with ${program}` };
};
