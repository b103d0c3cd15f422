/** Of the languages that darn has no grammar for: their interpreters and installers. */
export const OTHER_INTERPRETERS = /^(perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir)$/;
export const OTHER_INSTALLS = /^composer (install|add|update|require)\b/;

/** Test runners whose results darn does not read: as a program, and as a command line. */
export const OTHER_RUNNERS =
  /^(ava|tape?|uvu|jasmine|qunit|karma|playwright|cypress|tox|nox|nose2|nosetests|behave|doctest|phpunit|pest|prove|bats|busted|ctest|nextest)$/;
export const OTHER_TEST_COMMANDS =
  /\b(bun|deno|gradlew?|dotnet|swift|mix|rake|rails|sbt|dart|flutter|zig|bazel|stack|cabal|manage\.py) (\S+ )*test\b/;
