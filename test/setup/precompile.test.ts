import { expect, test } from "vitest";
import { darnIn } from "../support/darn.ts";
import { repository } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { diffOf, verifying } from "./support.ts";

needs("bwrap", "cargo");

const manifest = (name: string, rest = "") =>
  `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`;
const calculator = (sign: string) => ({ "calc/src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a ${sign} b }\n` });

test("a set-up compiles the registry's crates once, and keeps nothing of the local ones", {
  tags: "slow",
}, async () => {
  const root = repository({
    ...calculator("-"),
    "Cargo.toml": manifest("shop", '[dependencies]\nhelper = "1"\ncalc = { path = "calc" }\n'),
    "src/lib.rs": "#[test]\nfn adds() { assert_eq!(calc::add(2, 3), helper::FIVE); }\n",
    "calc/Cargo.toml": manifest("calc"),
    ".cargo/config.toml": '[source.crates-io]\nreplace-with = "kept"\n[source.kept]\ndirectory = "vendor"\n',
    "vendor/helper/Cargo.toml": manifest("helper"),
    "vendor/helper/src/lib.rs": "pub const FIVE: i32 = 5;\n",
    "vendor/helper/.cargo-checksum.json": '{ "files": {} }',
  });
  const input = diffOf(root, calculator("+"));
  const { result } = await darnIn(root).json(verifying(["--setup", "auto"], "cargo test --lib"), { input });

  expect(result.verdict).toBe("verified");
  const compiled = JSON.stringify(result.receipt).match(/(?<=Compiling )\w+/g);
  expect(new Set(compiled)).toEqual(new Set(["calc", "shop"]));
});
