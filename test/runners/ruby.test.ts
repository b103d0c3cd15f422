import { describe, expect, test } from "vitest";
import { readTraces } from "../../src/languages/traces.ts";
import { findSuite, narrowTo } from "../../src/runners/index.ts";
import { needs } from "../support/tools.ts";
import { HUNG, LIMITS, messageOf, named, open, ran, SHORT, statuses, timeless } from "./support.ts";

needs("bwrap", "ruby");

const CART = "module Cart\n  def self.mean(prices)\n    prices.sum / prices.size\n  end\nend\n";

describe("Minitest", () => {
  const files = {
    "lib/cart.rb": CART,
    Rakefile: 'require "rake/testtask"\nRake::TestTask.new\n',
    "test/test_other.rb": 'require "minitest/autorun"\nclass OtherTest < Minitest::Test\n  def test_other; end\nend\n',
    "test/test_cart.rb": `require "minitest/autorun"
require "cart"
class CartTest < Minitest::Test
  def test_passes; end
  def test_fails; assert_equal 1, 2; end
  def test_fails_too; Cart.mean([]); end
  def test_skipped; skip; end
end
describe "a cart" do
  it('holds "ü" (#1)') { flunk "\\xff" }
end
`,
  };
  const command = ["ruby", "-Ilib", "test/test_cart.rb", "--seed", "1"];

  test("reports every kind of outcome, and prints what Minitest alone prints", { tags: "slow" }, async () => {
    const { copy, run } = await open(files);
    const result = await run(command);
    expect(result.runner).toBe("minitest");
    expect(statuses(result)).toEqual({
      "test/test_cart.rb::CartTest#test_passes": "passed",
      "test/test_cart.rb::CartTest#test_fails": "failed",
      "test/test_cart.rb::CartTest#test_fails_too": "failed",
      "test/test_cart.rb::CartTest#test_skipped": "skipped",
      'test/test_cart.rb::a cart#holds "ü" (#1)': "failed",
    });
    const [trace] = readTraces(messageOf(result, "test_fails_too"));
    expect(trace).toMatchObject({ errorType: "ZeroDivisionError", message: "divided by 0" });
    expect(trace.frames[0]).toMatchObject({ file: expect.stringMatching(/lib\/cart\.rb$/), line: 3 });
    expect(timeless(result.execution.output)).toBe(timeless((await copy.run(command, LIMITS)).output));
  });

  test("runs one test alone, and finds the whole suite", async () => {
    const { workspace, run } = await open(files);
    const suite = await findSuite(workspace, [...command, "-n", "test_fails"]);
    const whole = await run(suite);
    expect(whole.tests).toHaveLength(6);
    expect((await run(await findSuite(workspace, null))).tests).toHaveLength(6);
    const tests = named(whole, "test_fails");
    expect(ran(await run(await narrowTo(workspace, suite, whole, tests)))).toEqual([tests[0].id]);
  });

  test("is heard behind rake, and tells of a file that does not load and of a test that hangs", {
    tags: "slow",
  }, async () => {
    const { run } = await open({
      ...files,
      "a_test.rb": 'require "minitest/autorun"\nrequire "missing"\n',
      "b_test.rb": 'require "minitest/autorun"\ndescribe("b") { it("hangs") { sleep } }\n',
    });
    expect((await run("RUBYOPT=-w rake test")).tests).toHaveLength(6);
    expect((await run("ruby a_test.rb")).loadErrors).toEqual([
      { file: null, message: expect.stringContaining("-- missing") },
    ]);
    expect(messageOf(await run("ruby b_test.rb", SHORT), "hangs")).toMatch(HUNG);
  });
});

describe("RSpec", () => {
  const files = {
    "lib/cart.rb": CART,
    "spec/other_spec.rb": 'RSpec.describe("other") { it("passes") {} }\n',
    "spec/cart_spec.rb": `require "cart"
RSpec.describe Cart do
  it("passes") {}
  it("fails (a+b)") { expect(1).to eq 2 }
  it("fails (a+b) too") { Cart.mean([]) }
  xit("is skipped") {}
  it("is expected to fail") { pending; raise }
  context("of 1") do
    it { expect(1).to eq 1 }
    it { expect(1).to eq 2 }
  end
end
`,
  };
  const command = ["rspec", "spec/cart_spec.rb"];

  test("reports every kind of outcome, and prints what RSpec alone prints", async () => {
    const { copy, run } = await open(files);
    const result = await run(command);
    expect(result.runner).toBe("rspec");
    expect(statuses(result)).toEqual({
      "spec/cart_spec.rb::Cart passes": "passed",
      "spec/cart_spec.rb::Cart fails (a+b)": "failed",
      "spec/cart_spec.rb::Cart fails (a+b) too": "failed",
      "spec/cart_spec.rb::Cart is skipped": "skipped",
      "spec/cart_spec.rb::Cart is expected to fail": "skipped",
      "spec/cart_spec.rb::Cart of 1 [unnamed 1]": "passed",
      "spec/cart_spec.rb::Cart of 1 [unnamed 2]": "failed",
    });
    expect(messageOf(result, "fails (a+b) too")).toMatch(/^ZeroDivisionError: divided by 0\n.*lib\/cart\.rb:3/);
    expect(timeless(result.execution.output)).toBe(timeless((await copy.run(command, LIMITS)).output));
  });

  test("runs one example alone, and finds the whole suite", async () => {
    const { workspace, run } = await open(files);
    const suite = await findSuite(workspace, ["rspec", "spec/cart_spec.rb:4"]);
    const whole = await run(suite);
    expect(whole.tests).toHaveLength(8);
    expect(await findSuite(workspace, null)).toEqual(["rspec"]);
    const tests = named(whole, "fails (a+b)");
    expect(ran(await run(await narrowTo(workspace, suite, whole, tests)))).toEqual([tests[0].id]);
  });

  test("names the file that does not load, under Bundler too", async () => {
    const { run } = await open({ Gemfile: 'gem "rspec"\n', "spec/a_spec.rb": 'require "missing"\n' });
    expect((await run("bundle exec rspec")).loadErrors).toEqual([
      { file: "spec/a_spec.rb", message: expect.stringContaining("-- missing") },
    ]);
  });
});
