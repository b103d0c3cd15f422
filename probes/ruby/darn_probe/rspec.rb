require_relative "events"

module DarnProbe
  # Listens at RSpec's reporter, beside whichever formatter the user has chosen.
  module RSpecHooks
    def start(count, *)
      darn_stream&.emit("planned", message: count)
      super
    end

    def example_started(example)
      darn_emit("started", example)
      super
    end

    def example_passed(example)
      darn_emit("passed", example)
      super
    end

    def example_pending(example)
      darn_emit("skipped", example)
      super
    end

    def example_failed(example)
      errors = example.exception.respond_to?(:all_exceptions) ? example.exception.all_exceptions : [example.exception]
      darn_emit("failed", example, message: errors.compact.map { |error| Stream.describe(error) }.join("\n\n"))
      super
    end

    def notify_non_example_exception(error, context)
      darn_stream&.emit("load-error", file: context[/ loading (\S+\.rb)/, 1], message: Stream.describe(error))
      super
    end

    private

    def darn_stream
      @darn_stream ||= Stream.claim("rspec")
    end

    def darn_emit(event, example, **fields)
      # RSpec describes an unnamed example only once it has run, and by its result.
      @darn_names ||= {}
      names = @darn_names[example.id] ||= darn_names(example)
      darn_stream&.emit(event, key: example.id, file: example.metadata[:rerun_file_path], **names, **fields)
    end

    def darn_names(example)
      label = example.metadata[:full_description].strip
      unnamed = example.example_group.examples.select { |other| other.metadata[:description_args].empty? }
      place = unnamed.index(example)
      { label: place ? "#{label} [unnamed #{place + 1}]" : label, name: example.metadata[:description] }
    end
  end
end
