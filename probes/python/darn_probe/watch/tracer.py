"""Notes the lines that run, step by step and test by test."""

import json
import linecache
import os
import sys
import threading
import time
from collections import defaultdict
from traceback import walk_tb
from types import FrameType
from typing import Callable, DefaultDict, Dict, List, Optional, Set

from ..runners.events import Listener
from .frames import describe_stack, project_file

TraceFunction = Callable[[FrameType, str, object], Optional["TraceFunction"]]

POINTS_PER_LINE = 1000
MAX_STEPS_PER_TEST = 30
MAX_BYTES = 16 * 2**20
MAX_CAUSES = 3


class Tracer(Listener):
    def __init__(self) -> None:
        self.folder = os.environ["DARN_WATCH_FOLDER"]
        # A process that a test starts works for that test.
        self.test: Optional[str] = os.environ.get("DARN_WATCH_TEST")
        self.test_started_at = time.monotonic()
        self.steps = 0
        self.bytes_written = 0
        self.lines: DefaultDict[str, Set[int]] = defaultdict(set)
        self.tracers: Dict[str, Optional[TraceFunction]] = {}

    def start_tracing(self) -> None:
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Optional[TraceFunction]:
        filename = frame.f_code.co_filename
        if filename not in self.tracers:
            # Claimed first, since making a tracer may itself run code of this file.
            self.tracers[filename] = None
            self.tracers[filename] = self.tracer_for(filename)
        return self.tracers[filename]

    def tracer_for(self, filename: str) -> Optional[TraceFunction]:
        file = project_file(filename)
        if file is None:
            return None
        seen = self.lines[file]
        source = enumerate(linecache.getlines(filename), 1)
        assertions = {number for number, text in source if text.lstrip().startswith(("assert ", "self.assert"))}
        asserting: Optional[FrameType] = None

        def on_line(frame: FrameType, event: str, _argument: object) -> TraceFunction:
            nonlocal asserting
            if event == "exception":
                asserting = None
            elif event == "line":
                if frame is asserting and self.steps < MAX_STEPS_PER_TEST:
                    asserting = None
                    self.end_step()
                if frame.f_lineno in assertions:
                    asserting = frame
                seen.add(frame.f_lineno)
            return on_line

        return on_line

    def take_points(self) -> Dict[str, List[int]]:
        points = {}
        for file, seen in list(self.lines.items()):
            if seen:
                points[file] = [line * POINTS_PER_LINE for line in seen.copy() if line]
                seen.clear()
        return points

    def end_step(self) -> None:
        self.steps += 1
        points = self.take_points()
        if points:
            self.write("step", points=points)

    def send(self, event: str, key: str = "", **fields: Optional[str]) -> None:
        # Unlike the key, this is the same in every run.
        test = f"{fields.get('file')} {fields.get('label')}"
        if event == "started":
            self.begin_test(test)
        elif test == self.test:
            self.end_test(fields["name"], event)

    def begin_test(self, test: str) -> None:
        self.end_step()
        self.test = os.environ["DARN_WATCH_TEST"] = test
        self.test_started_at = time.monotonic()
        self.steps = 0
        # Python drops the tracer when a test overflows the stack.
        self.start_tracing()

    def end_test(self, name: Optional[str], status: str) -> None:
        self.end_step()
        self.write("outcome", name=name, status=status)
        self.test = None
        os.environ.pop("DARN_WATCH_TEST", None)

    def raised(self, error: BaseException) -> None:
        """Records the stack of the error and of each error that led to it."""
        self.end_step()
        cause: Optional[BaseException] = error
        for _ in range(MAX_CAUSES):
            if cause is None:
                break
            frames = describe_stack(reversed(list(walk_tb(cause.__traceback__))))
            if frames:
                self.write("error", frames=frames)
            cause = cause.__cause__ or cause.__context__
        # Describing a value runs the project's own __repr__, which is no part of the failure.
        self.take_points()

    def write(self, kind: str, **fields: object) -> None:
        if self.bytes_written > MAX_BYTES:
            return
        record = json.dumps({"kind": kind, "test": self.test, **fields}, separators=(",", ":")) + "\n"
        # Tests often replace the built-in open.
        descriptor = os.open(f"{self.folder}/watch-{os.getpid()}.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self.bytes_written += os.write(descriptor, record.encode())
        os.close(descriptor)


tracer = Tracer()
