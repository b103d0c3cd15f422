// Files in languages that darn has no grammar for. Each list decides something else, so they stay apart: an
// extension added to OTHER_PROGRAM makes such files readable in a folder of secrets.

/** What retrieval ranks as source. */
export const OTHER_SOURCE =
  /\.(c|cc|cpp|cxx|h|hpp|cs|kt|kts|scala|swift|m|mm|php|pl|pm|lua|r|jl|dart|ex|exs|erl|hs|ml|clj|zig|pyx|sql|vue|svelte|ps1)$/i;
/** What the verifier takes for code. A `.sql` file beside the tests is their data. */
export const OTHER_CODE = /\.(c|cc|cpp|h|hpp|cs|php|kt|swift|lua|pl|r|scala|exs?|vue|svelte|awk)$/i;
export const OTHER_TESTS = /(Tests?|IT)\.(kt|scala|groovy|cs|php|swift)$|[^/]\.(t|bats)$/;
/** Never settings: compiled code too. */
export const OTHER_PROGRAM = /\.(pyc|php|kt|scala|exs?|c|cc|[ch]pp|cs|dart|swift|vue|svelte|class|o)$/i;
/** What people write a module of constants in, such as `secrets.php`. */
export const OTHER_CONSTANTS = /\.(php|kt|exs|h|cs|dart|swift|lua|r|ps1)$/i;
export const OTHER_QUOTED_VALUES = /\.(php|kt|exs|swift|lua)$/i;
/** Those whose compilers and linters print `file:line: message`. */
export const OTHER_COMPILED = "vue svelte kt c cc cpp h hpp cs php swift".split(" ");
