module DarnProbe
  # One runner's hold on the file that darn reads. The events are described in src/runners/events.ts.
  class Stream
    RUNNER_FRAME = %r{/(minitest|rspec-\w+|bundler)(-\d[^/]*)?/(lib|exe)/|/darn_probe/|/bin/(rspec|bundle)\b}.freeze

    # Nil for any runner but the first, since those that tests start must stay silent.
    def self.claim(runner)
      path = ENV.delete("DARN_TEST_EVENTS")
      new(runner, path) if path && File.exist?(path)
    end

    # An error and its causes, each with the frames that are not the runner's own.
    def self.describe(error, depth = 0)
      frames = (error.backtrace || []).grep_v(RUNNER_FRAME).map { |frame| "    #{frame}" }
      cause = error.cause && depth < 5 ? [describe(error.cause, depth + 1)] : []
      [*cause, "#{error.class}: #{text(error.message).strip}", *frames].join("\n")
    end

    def self.text(value)
      value.to_s.dup.force_encoding(Encoding::UTF_8).scrub
    end

    def initialize(runner, path)
      @runner = runner
      @pid = Process.pid
      @session = "#{@pid}.#{Process.clock_gettime(Process::CLOCK_MONOTONIC)}"
      @file = File.open(path, "ab")
      @file.sync = true
      emit("began")
    end

    def emit(event, key: "", file: nil, **fields)
      # A test that forks leaves a second runner behind.
      return unless Process.pid == @pid

      all = { event: event, runner: @runner, key: "#{@session}:#{key}", file: file && File.expand_path(file, ROOT), **fields }
      @file.write("{#{all.map { |name, value| "\"#{name}\":#{quoted(value)}" }.join(",")}}\n")
    end

    private

    # Tests may change the working folder.
    ROOT = Dir.pwd

    def quoted(value)
      "\"#{Stream.text(value).gsub(/["\\\x00-\x1f]/) { |character| format("\\u%04x", character.ord) }}\""
    end
  end
end
