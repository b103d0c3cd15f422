import type { Command } from "../../../core/command.ts";
import { unique } from "../../../core/text.ts";
import type { CallEffect, LibraryCalls } from "../../../languages/facts/library-calls.ts";
import { allFacts } from "../../../languages/index.ts";

/** Matches any of these words, or one with a version after it. Each is a regular expression. */
const anyWord = (...groups: string[]): RegExp =>
  new RegExp(`(?<![\\w-])(?:${groups.join(" ").replaceAll(" ", "|")})(?![a-z_])`);

const REMOVES = anyWord("rm rmdir -delete shred");
const WIDE_PLACE = /(?:^|[\s"'`=(])\/|[~$*`]|\.\.|\.\/?(?![\w/])|cwd|home|HOME|environ|\bcd\b|\bfind\b/;
const ANYWHERE = anyWord(
  "mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk parted fork",
  "curl wget ssh scp sftp rsync nc ncat telnet ftp ping dig nslookup gh glab docker podman twine",
  "push publish deploy clone fetch pull ls-remote submodule",
  "install reinstall download pipx uvx dlx bunx npx apt apt-get apk dnf yum pacman brew conda mamba micromamba",
);
const PACKAGE_MANAGER = anyWord("npm pnpm yarn bun uv poetry pdm pipenv cargo go bundle composer");
const CHANGES_PACKAGES = anyWord("i ci add get sync update upgrade up require create");
const BARE_YARN = /\byarn(?! +[a-z])/;
const DEVICE_OR_SITE = /\/dev\/(?!null|stdout|stderr|stdin|u?random|zero)|https?:\/\/|\(\s*\)\s*\{[^}]{0,200}[&|]/;
const UNCONFINED = anyWord(
  "sudo doas su kill pkill killall shutdown reboot halt poweroff systemctl launchctl crontab mount umount",
  "uninstall remove unlink mv cp ln tee dd truncate chmod chown chgrp sed",
  "open --global --system",
);
const WRITES_ELSEWHERE = />\|?\s*(?!\/dev\/null)(?:[/~$]|\.\.)|\bcd\b/;

const LIBRARIES = allFacts(({ libraryCalls }) => libraryCalls);

export function effectOf(callee: string, { effects }: LibraryCalls): CallEffect | undefined {
  return (Object.keys(effects) as CallEffect[]).find((effect) => effects[effect]?.test(callee.slice(-100)));
}

/**
 * Whether a command holds any word that a rule could object to. It errs towards yes, and exists so that an ordinary
 * command never waits for a parser to load.
 */
export function isWorthScanning(command: Command, isSandboxed: boolean): boolean {
  const [program = "", ...args] = command;
  const text = [program.replace(/^.*\//, ""), ...args].join(" ");
  const forms = [text, text.replaceAll("\\n", " "), text.replace(/["'\\]/g, "")].map(withEffects);
  return forms.some(
    (form) =>
      ANYWHERE.test(form) ||
      DEVICE_OR_SITE.test(form) ||
      BARE_YARN.test(form) ||
      (PACKAGE_MANAGER.test(form) && CHANGES_PACKAGES.test(form)) ||
      ((REMOVES.test(form) || /\bch(mod|own|grp)\b/.test(form)) && (!isSandboxed || WIDE_PLACE.test(form))) ||
      (!isSandboxed && (UNCONFINED.test(form) || WRITES_ELSEWHERE.test(form))),
  );
}

/** `shutil.rmtree` counts as the `rm -r` that it stands for. So does `).unlinkSync`, whatever its receiver. */
function withEffects(text: string): string {
  const names = unique(text.match(/\w[\w.]*/g) ?? []);
  return [text, ...LIBRARIES.flatMap((facts) => names.flatMap((name) => effectOf(name, facts) ?? []))].join(" ");
}
