"""Where the hooks send what they see. The events are described in src/runners/events.ts."""

import os
import time
from json import dumps
from os import getpid
from typing import Optional

VARIABLE = "DARN_TEST_EVENTS"


class Listener:
    def send(self, event: str, key: str = "", **fields: Optional[str]) -> None:
        raise NotImplementedError

    def raised(self, error: BaseException) -> None:
        """Called while the error still holds its frames."""

    def release(self) -> None:
        """Called when the runner is done."""


class Stream(Listener):
    """One runner's hold on the file that darn reads. While it lasts, runners that the tests start stay silent."""

    def __init__(self, runner: str, path: str) -> None:
        self.runner = runner
        self.path = path
        self.pid = getpid()
        self.session = f"{self.pid}.{time.monotonic()}"
        # A file object stays real where a test fakes the functions of `os`.
        self.file = open(os.open(path, os.O_WRONLY | os.O_APPEND), "ab", buffering=0, closefd=False)
        self.send("began")

    def release(self) -> None:
        os.environ[VARIABLE] = self.path

    def send(self, event: str, key: str = "", **fields: Optional[str]) -> None:
        # A test that forks leaves a second runner behind.
        if getpid() != self.pid:
            return
        line = dumps({"event": event, "runner": self.runner, "key": f"{self.session}:{key}", **fields})
        self.file.write(f"{line}\n".encode())


# Set while diagnosis watches the process. It hears every runner, in place of the stream.
watcher: Optional[Listener] = None


def claim(runner: str) -> Optional[Listener]:
    path = os.environ.pop(VARIABLE, None)
    return Stream(runner, path) if path and os.path.exists(path) else watcher
