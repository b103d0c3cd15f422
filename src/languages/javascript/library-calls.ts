import type { LibraryCalls } from "../facts/library-calls.ts";

export const libraryCalls: LibraryCalls = {
  codeFlag: /^(-e|-p|-pe|--eval|--print)$/,
  effects: {
    sh: /(^|\.)execSync$|(^|child_process\W*|cp\.)exec$/,
    spawn: /(^|\.)(spawn|execFile)(Sync)?$/,
    "rm -r": /(^|\.)(rimraf|rm|rmdir)(Sync)?$/,
    rm: /(^|fs\W*|promises\.)unlink(Sync)?$/,
    mv: /(^|\.)renameSync$/,
    tee: /(^|\.)(write|append)File(Sync)?$/,
    kill: /^process\.kill$/,
    curl: /^(fetch|axios|got)$|^(axios|got|https?|require\(.(node:)?https?.\))\.(get|post|put|patch|delete|head|request)$/,
    fork: /(^|\.)fork$/,
  },
  paths: {
    home: /^((os|require\(.(node:)?os.\))\.homedir\(\)|process\.env\.HOME)$/,
    cwd: /^process\.cwd\(\)$/,
    temporary: /^(require\([^()]*\))?[\w.]*mkdtemp(Sync)?\(/,
  },
  joinsPath: /(^|\.)(realpath|resolve|join|Request|URL)$/,
};
