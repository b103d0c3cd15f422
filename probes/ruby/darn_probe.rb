# Loaded into every Ruby process. It waits for a test runner to be defined, and loads no gem that Bundler might pin.
if ENV["DARN_TEST_EVENTS"]
  require_relative "darn_probe/minitest"
  require_relative "darn_probe/rspec"

  name_of = Module.instance_method(:name)
  hooks = { "Minitest::CompositeReporter" => DarnProbe::MinitestHooks, "RSpec::Core::Reporter" => DarnProbe::RSpecHooks }
  TracePoint.trace(:end) do |point|
    hook = hooks.delete(name_of.bind(point.self).call)
    point.self.prepend(hook) if hook
  end
end
