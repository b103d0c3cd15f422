require_relative "events"

module DarnProbe
  # Listens at the reporter through which all others are told, so the user's choice of reporter does not matter.
  module MinitestHooks
    def self.prepended(_reporter)
      at_exit do
        error = $!
        next if error.nil? || error.is_a?(SystemExit)

        # Only a runner that never started is left to claim.
        Stream.claim("minitest")&.emit("load-error", message: Stream.describe(error))
      end
    end

    def start
      @darn_stream ||= Stream.claim("minitest")
      @darn_count = 0
      # Two groups may have one name, and their tests too.
      @darn_running = Hash.new { |running, name| running[name] = [] }
      super
    end

    def prerecord(group, name)
      if @darn_stream
        @darn_running[[group.name, name]] << (@darn_count += 1)
        file, = group.instance_method(name).source_location if group.is_a?(Module)
        darn_emit("started", @darn_count, group.name, name, file: file)
      end
      super
    end

    def record(result)
      if @darn_stream
        key = @darn_running[[result.klass, result.name]].shift || (@darn_count += 1)
        errors = result.failures.map { |failure| Stream.describe(failure.error) }
        status = result.passed? ? "passed" : result.skipped? ? "skipped" : "failed"
        darn_emit(status, key, result.klass, result.name, file: result.source_location.first, message: errors.join("\n\n"))
      end
      super
    end

    private

    def darn_emit(event, key, group, method, **fields)
      # The number of an `it` changes when one is added before it.
      name = method.to_s.sub(/\Atest_\d{4}_/, "")
      @darn_stream.emit(event, key: key, label: "#{group}##{name}", name: name, **fields)
    end
  end
end
