import { join } from "node:path";
import type { ProbeFacts } from "../facts/probe.ts";

export const probe: ProbeFacts = {
  loaders: () => [],
  variables(probes, { RUSTDOC = join(probes, "native/rustdoc") }) {
    const testBinary = join(probes, "native/test-binary");
    // cargo splits a runner's path at spaces, and `env -S` does not split what it puts in.
    const runner = /\s/.test(testBinary) ? `/usr/bin/env -S \${DARN_TEST_BINARY}` : testBinary;
    // cargo has a variable for each target, and this machine's is among these.
    const processor = process.arch === "arm64" ? "AARCH64" : "X86_64";
    const systems = process.platform === "darwin" ? ["APPLE_DARWIN"] : ["UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL"];
    const runners = systems.map((system) => [`CARGO_TARGET_${processor}_${system}_RUNNER`, runner]);
    return { ...Object.fromEntries(runners), DARN_TEST_BINARY: testBinary, RUSTDOC };
  },
  watch: null,
  planServer: null,
  recording: null,
};
