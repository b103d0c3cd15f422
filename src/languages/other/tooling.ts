/** Of the languages that darn has no grammar for: their interpreters, installers and wrappers. */
export const OTHER_INTERPRETERS = /^(ruby|perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir)$/;
export const OTHER_INSTALLS = /^(gem|bundle|composer) (install|add|update|require)\b/;
export const OTHER_WRAPPERS = { "bundle exec": "" };
