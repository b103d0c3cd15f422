/** Of the languages that darn has no grammar for: their files, interpreters, installers and wrappers. */
export const OTHER_SOURCES = /\.(c|cc|cpp|h|hpp|cs|rb|php|kt|swift|lua|pl|r|scala|exs?|vue|svelte|awk)$/i;
export const OTHER_INTERPRETERS = /^(ruby|perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir)$/;
export const OTHER_INSTALLS = /^(gem|bundle|composer) (install|add|update|require)\b/;
export const OTHER_WRAPPERS = { "bundle exec": "" };
