"""Finds where a test or a script is stuck. A signal, unlike a thread, also interrupts a runaway regular expression."""

import os
import signal
import time
from traceback import walk_stack
from types import FrameType
from typing import Optional

from .frames import describe_stack
from .tracer import tracer

TICK_SECONDS = 0.2


def watch_for_stall(seconds: float) -> None:
    suspected = False

    def on_tick(_signal: int, frame: Optional[FrameType]) -> None:
        nonlocal suspected
        if time.monotonic() - tracer.test_started_at < seconds:
            suspected = False
        elif not suspected:
            suspected = True
            tracer.end_step()
        else:
            signal.setitimer(signal.ITIMER_REAL, 0)
            repeating = tracer.take_points()
            frames = describe_stack(walk_stack(frame))
            if frames:
                tracer.write("stall", frames=frames, points=repeating)
                os._exit(1)
            suspected = False
            signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)

    signal.signal(signal.SIGALRM, on_tick)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
