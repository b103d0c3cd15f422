"""For the behaviour check: logs the calls that enter the watched files, as recipes."""

from __future__ import annotations

import enum
import functools
import inspect
import json
import re
import sys
from collections import Counter
from contextlib import suppress
from typing import Callable

from .recipe import WrittenStep, arguments_source
from .recorder import Call, Decorator, Recorder, show

MAX_FRAMES = 14
MAX_LOOKS = 1000
MAX_CALLS = 150
MAX_STEPS = 8
MAX_LENGTH = 2000


class CallLog:
    def __init__(self, log: str) -> None:
        self.log = log
        self.recorder = Recorder(self.note, self.note_result)
        self.files: set[str] = set()
        self.changed: set[str] = set()
        # By id: the object, the steps that made it what it is, and its state before the last of them.
        self.origins: dict[int, tuple[object, list[WrittenStep], str | None]] = {}
        self.looks: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()
        self.written: set[str] = set()
        # The last call from outside.
        self.outer_name = ""
        self.outer_steps: list[WrittenStep] = []
        self.write({"program": sys.executable, "paths": sys.path})

    def note(self, call: Call) -> None:
        self.files.add(call.function.__code__.co_filename)
        is_inner = self.is_inner()
        if not is_inner:
            self.outer_name, self.outer_steps = call.name, []
        if call.name in self.changed:
            self.write({"reaches": self.outer_name})
        elif is_inner:
            return
        self.looks[call.name] += 1
        if self.looks[call.name] > MAX_LOOKS or self.calls[call.name] >= MAX_CALLS:
            return
        steps = self.steps_of(call, is_inner)
        if len(steps) <= MAX_STEPS and len(steps[-1]["args"] or "") <= MAX_LENGTH:
            self.outer_steps = self.outer_steps if is_inner else steps
            self.calls[call.name] += self.write({"name": call.name, "isInner": is_inner, "steps": steps})

    def note_result(self, value: object) -> None:
        is_of_a_class = type(value).__module__ != "builtins"
        if is_of_a_class and len(self.outer_steps) == 1 and not self.is_inner():
            self.origins.setdefault(id(value), (value, self.outer_steps, None))

    def is_inner(self) -> bool:
        """By the stack, since a generator or a coroutine runs after its call has returned."""
        frame = inspect.currentframe()
        for _ in range(MAX_FRAMES):
            frame = frame.f_back if frame else None
            if frame and frame.f_code.co_filename in self.files and frame.f_code.co_name != "<module>":
                return True
        return False

    def steps_of(self, call: Call, is_inner: bool) -> list[WrittenStep]:
        file, label = call.name.rsplit(":", 1)
        method = label.split(".")[-1]
        first = call.function.__code__.co_varnames[:1]
        if "." not in label or first not in (("self",), ("cls",)):
            return [{"file": file, "label": label, "args": arguments_source(call.args, call.kwargs, self.source)}]
        owner, source = call.args[0], arguments_source(call.args[1:], call.kwargs, self.source)
        if isinstance(owner, type):
            step = named(owner, source)
            return [step if method == "__new__" else {**step, "label": f"{owner.__qualname__}.{method}"}]
        if isinstance(getattr(type(owner), method, None), (property, functools.cached_property)):
            raise ValueError("A property takes no call.")
        if method == "__init__":
            steps, state = [named(type(owner), source)], None
        else:
            _, earlier, last_state = self.origins.get(id(owner)) or (owner, [self.construction(owner)], None)
            state = show(owner)
            # A call that left the object as it was need not be repeated.
            needed = earlier[:-1] if state == last_state else earlier
            steps = [*needed, {"file": file, "label": label, "args": source}]
        if not is_inner:
            self.origins[id(owner)] = owner, steps, state
        return steps

    def source(self, value: object) -> str:
        origin = self.origins.get(id(value))
        return f"made({origin[1][:1] if origin else [self.construction(value)]!r})"

    def construction(self, value: object) -> WrittenStep:
        """For an object that no watched call made: by its name, its `repr`, or the fields that its class takes."""
        kind = type(value)
        if isinstance(value, enum.Enum):
            return {**named(kind, None), "label": f"{kind.__qualname__}.{value.name}"}
        if isinstance(value, type) or inspect.isroutine(value):
            return named(value, None)
        literal = re.fullmatch(rf"(?:\w+\.)?{kind.__name__}\(([^()<]*)\)", repr(value))
        if literal and not hasattr(value, "__dict__"):
            return named(kind, literal[1])
        parameters = inspect.signature(kind).parameters.values()
        names = [it.name for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
        fields = {name: getattr(value, name if hasattr(value, name) else f"_{name}") for name in names}
        return named(kind, arguments_source([], fields, self.source))

    def write(self, record: dict[str, object]) -> bool:
        """Whether the record is a new one."""
        line = json.dumps(record) + "\n"
        if line in self.written:
            return False
        self.written.add(line)
        # A test may have put something else in the place of `open`.
        with suppress(Exception), open(self.log, "a", encoding="utf-8") as file:
            file.write(line)
        return True


def named(definition: Callable[..., object], args: str | None) -> WrittenStep:
    if "<" in definition.__qualname__:
        raise ValueError("No other process can import this.")
    return {"file": definition.__module__, "label": definition.__qualname__, "args": args}


log_for = functools.lru_cache(maxsize=None)(CallLog)


def recorded(log: str, name: str, is_changed: bool) -> Decorator:
    if is_changed:
        log_for(log).changed.add(name)
    return log_for(log).recorder.decorator(name)
