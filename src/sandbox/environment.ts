import { homedir } from "node:os";

/** What tells programs where their packages are and which locale to use. Nothing else is passed unless asked for. */
const PASSED = /^(PATH|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|NODE_PATH|GOFLAGS)$/;
const TOOLCHAIN =
  /^(PYENV_(ROOT|VERSION)|PYTHON(HOME|USERBASE)|NVM_DIR|VOLTA_HOME|ASDF_(DIR|DATA_DIR)|JAVA_HOME|MAVEN_HOME|M2_HOME|GO(ROOT|PATH|MODCACHE|CACHE)|CARGO_HOME|RUSTUP_(HOME|TOOLCHAIN)|LD_LIBRARY_PATH)$/;

/** Tests of terminal output go by these, so they are as the user has them. darn strips the colours from what it reads. */
const TERMINAL = /^(TERM|COLORTERM|NO_COLOR|FORCE_COLOR)$/;

/** No command may wait for a person. */
const UNATTENDED = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  EDITOR: "true",
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  PYTHONUNBUFFERED: "1",
  // Python trusts cached bytecode by size and whole seconds, so a quick edit of one character would go unseen.
  PYTHONDONTWRITEBYTECODE: "1",
  npm_config_update_notifier: "false",
};

/**
 * Maven refuses a cached artifact that came from a mirror it does not know of, and the settings.xml that names the
 * user's mirrors is kept out for its passwords. Without its record of where artifacts came from, it takes them all.
 */
const MAVEN_OPTS = "-Daether.enhancedLocalRepository.trackingFilename=_darn.repositories";

/** For a command with no network. npm would otherwise wait over a minute before it says so. */
export const NO_RETRIES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

export function sandboxEnvironment(
  host: NodeJS.ProcessEnv,
  opened: Readonly<Record<string, string>>,
): Record<string, string> {
  const passed = Object.entries(host).filter(
    ([name]) => PASSED.test(name) || TERMINAL.test(name) || locatesToolchain(name),
  );
  return {
    LANG: "C.UTF-8",
    ...Object.fromEntries(passed),
    HOME: host.HOME ?? homedir(),
    MAVEN_OPTS,
    ...UNATTENDED,
    ...opened,
  };
}

/** Whether a variable points into this machine's toolchains, which an image with its own has no use for. */
export function locatesToolchain(name: string): boolean {
  return TOOLCHAIN.test(name);
}
