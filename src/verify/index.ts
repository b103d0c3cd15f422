export type { VerifierOptions } from "./original.ts";
export { readPatchFile } from "./patch-file/index.ts";
export { withTidying } from "./tidy/index.ts";
export { onFreshCopies } from "./trials.ts";
export { createVerifier } from "./verifier.ts";
