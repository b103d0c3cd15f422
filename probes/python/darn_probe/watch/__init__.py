"""Watches a Python process fail. The records that it writes are described in src/diagnose/watch/records.ts."""

import atexit
import os
import sys
from types import TracebackType
from typing import Optional, Type

from ..runners import events
from .stall import watch_for_stall
from .tracer import tracer


def start() -> None:
    events.watcher = tracer
    if "DARN_WATCH_STALL_SECONDS" in os.environ:
        watch_for_stall(float(os.environ["DARN_WATCH_STALL_SECONDS"]))

    print_error = sys.excepthook

    def record_crash(kind: Type[BaseException], error: BaseException, traceback: Optional[TracebackType]) -> None:
        tracer.raised(error)
        print_error(kind, error, traceback)

    sys.excepthook = record_crash
    atexit.register(tracer.end_step)
    tracer.start_tracing()
