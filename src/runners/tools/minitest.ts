import { wordsUpTo } from "../../commands/wrappers.ts";
import { filesOf } from "../../core/test-run.ts";
import { escapeRegExp, unique } from "../../core/text.ts";
import { ruby } from "../../languages/ruby/index.ts";
import { labelOf } from "../test-id.ts";
import type { WorkingFolder } from "../working-folder.ts";
import { sortArguments, without } from "./arguments.ts";
import type { Runner, RunnerCall } from "./runner.ts";

const TEST_FILE = /(^|\/)((test|spec)_(?!helper)[\w*]+|[\w*]+_(test|spec))\.rb$/;
/** Ruby runs only one file, and Minitest has no program of its own. */
const LOAD_FILES = 'Dir[ARGV.shift].sort.each { |f| require "./#{f}" } while ARGV[0] =~ /[.]rb$/';
const isRake = ({ launcher }: RunnerCall): boolean => /rake$/.test(launcher.at(-1) ?? "");

/** Started as a test file, or by `rake test`. */
export const minitest: Runner = {
  name: "minitest",
  language: ruby,
  files: /\.rb$/,
  manifests: ["Rakefile"],
  config: null,
  autoloaded: /_plugin\.rb$/,
  variables: /^(MT_\w+|TESTOPTS)$/,
  modules: /^[Mm]initest$/,
  selector: / (-n|--name|--exclude)[= ]| -e \/?test| (TEST|TESTOPTS|N)=/,
  counts: {
    passed: /^(\d+) runs, /gm,
    failed: /^\d+ runs, .* [1-9]\d* (?:failures|errors)/gm,
    skipped: / errors, (\d+) skips/g,
  },

  launcherLength(words) {
    const rake = wordsUpTo(/^rake$/, words);
    if (rake > 0) return words[rake] === "test" ? rake : 0;
    return words.some((word) => TEST_FILE.test(word)) ? wordsUpTo(/^ruby[\d.]*$/, words) : 0;
  },
  selectTests(call, tests) {
    // The probe leaves out the number that Minitest gives each `it`.
    const names = tests.map((test) => escapeRegExp(labelOf(test)).replaceAll("#", "#(test_\\d+_)?"));
    const args = loading(call, filesOf(tests));
    return args && [...args, `--name=/\\A(${names.join("|")})\\z/`];
  },
  selectFiles: loading,
  selectAll(call, home) {
    const files = unique(testFiles(home).map((file) => home.at(patternOf(file)).path));
    if (files.length === 0) return null;
    return isRake(call) ? ["test"] : loading(call, files);
  },
  keepGoing: ({ args }) => without(/^(-f|--fail-fast)$/, args),
  launcher: (home) => (home.program("ruby") ? [...bundled(home), "ruby"] : null),
};

/** With a lock file, the gems that it names are the ones to use. */
export function bundled(home: WorkingFolder): string[] {
  return home.has("Gemfile.lock") && home.program("bundle") ? ["bundle", "exec"] : [];
}

function loading(call: RunnerCall, files: readonly string[]): string[] | null {
  if (isRake(call)) return null;
  const start = call.args.findIndex((word) => word === "-e" || TEST_FILE.test(word));
  const { options } = sortArguments(
    call.args
      .slice(start)
      .filter((word) => word !== LOAD_FILES && !TEST_FILE.test(word))
      .slice(call.args[start] === "-e" ? 1 : 0),
    {
      valued: /^(-[nes]|--(name|exclude|seed))$/,
      choosing: /^(-[nef]|--(name|exclude|fail-fast))$/,
    },
  );
  const forRuby = start === -1 ? ["-Ilib", "-Itest", "-Ispec"] : call.args.slice(0, start);
  return [...forRuby, "-e", LOAD_FILES, ...call.cwd.routesTo(files), ...options];
}

function testFiles(home: WorkingFolder): string[] {
  const files = home.files().filter((file) => file.endsWith(".rb") && /^((test|spec)\/|[^/]+$)/.test(file));
  const isUsed = files.some((file) => /\bminitest\b|\brails\/test_help\b/i.test(home.text(file)));
  return isUsed ? files.filter((file) => TEST_FILE.test(file) && !/(^|\/)fixtures\//.test(file)) : [];
}

/** `test/*_test.rb` for `test/cart_test.rb`, which keeps the command short. */
function patternOf(file: string): string {
  return file.replace(/\w+(_(?:test|spec)\.rb)$|\b((?:test|spec)_)\w+\.rb$/, (_, end, start) =>
    end ? `*${end}` : `${start}*.rb`,
  );
}
