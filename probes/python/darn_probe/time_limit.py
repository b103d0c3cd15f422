"""Stops project code that does not end."""

import signal
from contextlib import contextmanager
from typing import Iterator, NoReturn


class Hang(BaseException):
    pass


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Counts CPU time, so that a busy machine is not taken for an endless loop. 0 lifts the limit."""

    def interrupt(*_arguments: object) -> NoReturn:
        raise Hang()

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
