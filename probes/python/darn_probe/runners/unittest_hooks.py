"""Reports the tests of unittest's text runner, on which `unittest.main` and Django's runner are built."""

import re
import sys
from functools import wraps
from typing import TYPE_CHECKING, Callable, List, Optional

from .events import Listener, claim, watcher

if TYPE_CHECKING:
    from typing import Protocol
    from unittest import TestCase

    class Result(Protocol):
        def _exc_info_to_string(self, error: object, test: TestCase) -> str: ...

    class RunnerClass(Protocol):
        _makeResult: Callable[[object], Result]
        run: Callable[[object, TestCase], object]

    class RunnerModule(Protocol):
        TextTestRunner: RunnerClass


STATUS_BY_METHOD = {
    "addSuccess": "passed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
}


def attach(runner_module: "RunnerModule") -> None:
    if watcher:
        follow_every_result(watcher)
        return
    make_result, run = runner_module.TextTestRunner._makeResult, runner_module.TextTestRunner.run
    planned = 0

    @wraps(run)
    def run_counted(runner: object, test: "TestCase") -> object:
        nonlocal planned
        planned = test.countTestCases() if hasattr(test, "countTestCases") else 0
        return run(runner, test)

    @wraps(make_result)
    def make_watched_result(runner: object) -> "Result":
        result = make_result(runner)
        events = claim("unittest")
        if events:
            events.send("planned", message=str(planned))
            Reporter(events, result).watch()
        return result

    runner_module.TextTestRunner._makeResult = make_watched_result
    runner_module.TextTestRunner.run = run_counted


def follow_every_result(listener: Listener) -> None:
    """Coverage is taken where a test runs, which may be a worker with no text runner: `manage.py test --parallel`."""
    result_class = sys.modules["unittest.result"].TestResult
    initialise = result_class.__init__

    def initialise_watched(result: "Result", *args: object, **named: object) -> None:
        initialise(result, *args, **named)
        Reporter(listener, result).watch()

    result_class.__init__ = initialise_watched


class Reporter:
    def __init__(self, events: Listener, result: "Result") -> None:
        self.events = events
        self.result = result
        self.count = 0
        self.running = False
        self.status = ""
        self.messages: List[str] = []

    def watch(self) -> None:
        self.before("startTest", self.start)
        self.before("stopTest", self.stop)
        self.before("stopTestRun", self.events.release)
        self.before("addSubTest", self.add_subtest)
        for method, status in STATUS_BY_METHOD.items():
            self.before(method, lambda test, detail=None, status=status: self.add(status, test, detail))

    def before(self, method: str, listener: Callable[..., None]) -> None:
        original = getattr(self.result, method)

        def call_both(*args: object, **named: object) -> object:
            listener(*args, *named.values())
            return original(*args, **named)

        setattr(self.result, method, call_both)

    def start(self, test: "TestCase") -> None:
        self.count += 1
        self.running, self.status, self.messages = True, "", []
        self.send("started", test)

    def add_subtest(self, test: "TestCase", subtest: object, error: object) -> None:
        if error:
            self.messages.append(str(subtest))
            self.add("failed", test, error)

    def add(self, status: str, test: "TestCase", detail: object) -> None:
        message = ""
        if status == "failed":
            if isinstance(detail, tuple):
                self.events.raised(detail[1])
            message = self.result._exc_info_to_string(detail, test) if detail else "Unexpected success"
        if self.running:
            self.status = "failed" if self.status == "failed" else status
            self.messages.append(message)
        elif status == "failed":
            # setUpClass and setUpModule fail outside any test.
            self.events.send("load-error", file=None, message=f"{test}\n{message}")
        elif hasattr(test, "_testMethodName"):
            # Some versions never start a test that is marked as skipped.
            self.count += 1
            self.send(status, test)

    def stop(self, test: "TestCase") -> None:
        # A test without an outcome was cut short, and stays as one that started.
        if self.running and self.status:
            self.send(self.status, test, "\n".join(self.messages))
        self.running = False

    def send(self, event: str, test: "TestCase", message: str = "") -> None:
        if type(test).__module__ == "unittest.loader":
            if event == "failed":
                self.events.send("load-error", file=unloaded_file(test._testMethodName), message=message)
            return
        file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
        name = getattr(test, "_testMethodName", test.id())
        label = re.sub(r"^__main__\.", "", test.id())
        self.events.send(event, str(self.count), file=file, label=label, name=name, message=message)


def unloaded_file(module: str) -> Optional[str]:
    from os.path import abspath, isfile, join

    files = (abspath(join(folder, *module.split(".")) + ".py") for folder in sys.path)
    return next((file for file in files if isfile(file)), None)
