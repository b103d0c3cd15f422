import type { LibraryCalls } from "../facts/library-calls.ts";

export const libraryCalls: LibraryCalls = {
  codeFlag: /^-[a-z]*e$/,
  effects: {
    sh: /^(Kernel\.|Process\.)?(system|exec|spawn)$|^IO\.popen$|^Open3\./,
    "rm -r": /^FileUtils\.(rm_rf?|remove_(dir|entry))$/,
    rm: /^File\.(delete|unlink)$|^FileUtils\.rm(_f)?$/,
    mv: /^(File\.rename|FileUtils\.mv)$/,
    tee: /^(File|IO)\.write$/,
    open: /^File\.open$/,
    kill: /^Process\.kill$/,
    curl: /^(URI\.open|Net::HTTP\.(get|post)\w*)$/,
    fork: /(^|\.)fork$/,
  },
  paths: { home: /^(Dir\.home|ENV\[.HOME.\])$/, cwd: /^Dir\.(pwd|getwd)$/, temporary: /^Dir\.mktmpdir/ },
  joinsPath: /^(File\.(join|expand_path)|URI(\.parse)?)$/,
  expandsHome: /expand_path$/,
};
