/** Of the languages that darn has no grammar for: their interpreters, and the commands that fetch their packages. */
export const OTHER_INTERPRETERS = /^(ruby|perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir)$/;
export const OTHER_INSTALLS = /^(gem|bundle|composer) (install|add|update|require)\b/;
