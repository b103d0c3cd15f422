import type { Ecosystem } from "../facts/ecosystem.ts";
import type { Toolchain } from "../facts/toolchain.ts";

export const ecosystem: Ecosystem = {
  config: { files: /(^|\/)(Rakefile|\.ruby-version|\.simplecov)$/ },
  variables: { steering: /^(RUBY(OPT|LIB)|BUNDLE_GEMFILE)$/ },
  packageNames: {},
  wrappers: { "bundle exec": "" },
  lints: /^(bundle exec )?(rubocop|standardrb)( |$)/,
  installs: /^(gem|bundle) (install|add|update)\b/,
  missingPackage: {
    error: /(?:cannot load such file -- |Could not find gem ')([\w-]+)/,
    lists: /^(Gemfile|.+\.gemspec)$/,
    installAll: { Gemfile: "bundle install" },
    installOne: "gem install",
    tools: ["minitest", "rspec"],
  },
};

export const toolchain: Toolchain = {
  programs: ["ruby", "bundle"],
  locators: ["GEM_HOME", "GEM_PATH", "RBENV_ROOT", "RBENV_VERSION", "BUNDLE_PATH"],
  passed: ["RUBYLIB"],
  searchPathVariables: ["GEM_HOME", "GEM_PATH", "BUNDLE_PATH", "RUBYLIB"],
  inHome: [".gem/ruby", ".local/share/gem/ruby", ".rubies", ".rvm/gems", ".rvm/rubies"],
  versionFiles: [".ruby-version"],
  libraryName: /^ruby$/,
  offline: { BUNDLE_RETRY: "0" },
};
