/** Of the languages that darn has no grammar for: their interpreters, installers and wrappers. */
export const OTHER_INTERPRETERS = /^(ruby|perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir)$/;
export const OTHER_INSTALLS = /^(gem|bundle|composer) (install|add|update|require)\b/;
export const OTHER_WRAPPERS = { "bundle exec": "" };

/** Test runners whose results darn does not read: as a program, and as a command line. */
export const OTHER_RUNNERS =
  /^(ava|tape?|uvu|jasmine|qunit|karma|playwright|cypress|tox|nox|nose2|nosetests|behave|doctest|rspec|phpunit|pest|prove|bats|busted|ctest|nextest)$/;
export const OTHER_TEST_COMMANDS =
  /\b(bun|deno|gradlew?|dotnet|swift|mix|rake|rails|sbt|dart|flutter|zig|bazel|stack|cabal|manage\.py) (\S+ )*test\b/;
