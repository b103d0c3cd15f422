import type { LibraryCalls } from "../facts/library-calls.ts";

export const libraryCalls: LibraryCalls = {
  codeFlag: /^-[A-Za-z]*c$/,
  effects: {
    sh: /(^|\.)(system|popen|getoutput|getstatusoutput)$|(^|subprocess\W*|sp\.)(run|call|check_call|check_output|Popen)$/,
    spawn: /(^|\.)spawn$/,
    main: /^pip\.(_internal\.)?main$/,
    "rm -r": /(^|\.)(rmtree|rm|rmdir)$/,
    rm: /^os\.remove$|(^|os\.)unlink$/,
    mv: /^(os\.(rename|replace)|shutil\.move)$/,
    open: /^open$/,
    kill: /^os\.kill(pg)?$/,
    curl: /(^|\.)(urlopen|urlretrieve)$|^(requests|httpx)\.(get|post|put|patch|delete|head|request)$/,
    nc: /(^|\.)create_connection$/,
    fork: /(^|\.)fork$/,
  },
  paths: {
    home: /^((pathlib\.)?Path\.home\(\)|os\.environ\[.HOME.\])$/,
    cwd: /^(os\.getcwd|(pathlib\.)?Path\.cwd)\(\)$/,
    temporary: /^[\w.]*mkdtemp\(/,
    interpreter: /^sys\.executable$/,
  },
  joinsPath: /(^|\.)(Path|str|abspath|realpath|resolve|expanduser|join|Request|URL)$/,
  expandsHome: /expanduser$/,
};
