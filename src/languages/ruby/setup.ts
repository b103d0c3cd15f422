import { join } from "node:path";
import type { SetupFacts } from "../facts/setup.ts";

export const setup: SetupFacts = {
  programs: /^(ruby|bundle|rake|rspec|rails)$/,
  manifest: /^Gemfile$/,
  locks: ["Gemfile.lock"],
  recipe: () => ({ install: ["bundle install --quiet"] }),
  inputs: /(^|\/)(Gemfile(\.lock)?|[^/]+\.gemspec|\.ruby-version)$/,
  missing: /Bundler::GemNotFound|in locally installed gems|with `bundle install`/,
  registries: {
    hosts: ["rubygems.org", "index.rubygems.org"],
    // Bundler spells `gems.example.com` as BUNDLE_GEMS__EXAMPLE__COM.
    variables: /^BUNDLE_(\w+__|SSL_)/,
    userFiles: (_, home) => [".bundle/config", ".gemrc"].map((name) => ({ path: join(home, name) })),
    projectFiles: /(^|\/)(Gemfile|\.bundle\/config)$/,
    setting: /(\bsource\b|^BUNDLE_MIRROR).*/gm,
  },
  installerVariables: ({ temporary }) => ({ BUNDLE_USER_CACHE: temporary, GEM_SPEC_CACHE: temporary }),
  // As the home of gems, it serves `rspec` as well as `bundle exec rspec`.
  store: { folder: "gems", variables: (GEM_HOME) => ({ GEM_HOME }) },
  leaves: { packages: /(^|\/)vendor\/bundle$/ },
};
