"""For the behaviour check: logs the calls that enter the watched files, as source text."""

from __future__ import annotations

import enum
import functools
import inspect
import io
import json
import sys
from collections import Counter
from contextlib import suppress
from types import CodeType

from .recorder import Call, Decorator, Recorder, show
from .source import arguments_source, from_repr, named, reference

MAX_FRAMES = 14
MAX_LOOKS = 1000
MAX_CALLS = 150
MAX_STEPS = 8
MAX_LENGTH = 2000


class CallLog:
    def __init__(self, log: str) -> None:
        self.log = log
        self.recorder = Recorder(self.note, self.note_result)
        self.codes: set[CodeType] = set()
        self.changed: set[str] = set()
        # By id: the object, the steps that made it what it is, and its state before the last of them.
        self.origins: dict[int, tuple[object, list[str], str | None]] = {}
        self.looks: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()
        self.written: set[str] = set()
        # The last call from outside.
        self.outer_name = ""
        self.outer_steps: list[str] = []
        self.write({"program": sys.executable, "paths": sys.path})

    def note(self, call: Call) -> None:
        self.codes.add(call.function.__code__)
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
        if len(steps) <= MAX_STEPS and len(steps[-1]) <= MAX_LENGTH:
            self.outer_steps = self.outer_steps if is_inner else steps
            self.calls[call.name] += self.write({"name": call.name, "isInner": is_inner, "steps": steps})

    def note_result(self, value: object) -> None:
        is_of_a_class = type(value).__module__ != "builtins"
        if is_of_a_class and len(self.outer_steps) in (1, 2) and not self.is_inner():
            self.origins.setdefault(id(value), (value, ["".join(self.outer_steps)], None))

    def is_inner(self) -> bool:
        """By the stack, since a generator or a coroutine runs after its call has returned."""
        frame = inspect.currentframe()
        for _ in range(MAX_FRAMES):
            frame = frame.f_back if frame else None
            if frame and frame.f_code in self.codes:
                return True
        return False

    def steps_of(self, call: Call, is_inner: bool) -> list[str]:
        file, label = call.name.rsplit(":", 1)
        method = label.split(".")[-1]
        first = call.function.__code__.co_varnames[:1]
        if "." not in label or first not in (("self",), ("cls",)):
            return [reference(file, label) + arguments_source(call.args, call.kwargs, self.source)]
        owner, listed = call.args[0], arguments_source(call.args[1:], call.kwargs, self.source)
        if isinstance(owner, type):
            return [named(owner, "" if method == "__new__" else f".{method}") + listed]
        if method == "__init__":
            steps, state = [named(type(owner)) + listed], None
        else:
            _, earlier, last_state = self.origins.get(id(owner)) or (owner, [self.construction(owner)], None)
            state = show(owner)
            # A call that left the object as it was need not be repeated.
            needed = earlier[:-1] if state == last_state else earlier
            steps = [*needed, step_for(type(owner), method, listed)]
        if not is_inner:
            self.origins[id(owner)] = owner, steps, state
        return steps

    def source(self, value: object) -> str:
        origin = self.origins.get(id(value))
        return origin[1][0] if origin else self.construction(value)

    def construction(self, value: object) -> str:
        """For an object that no watched call made: by its name, as `pickle` would, by its fields, or by its `repr`."""
        kind = type(value)
        if isinstance(value, enum.Enum):
            return named(kind, f".{value.name}")
        if isinstance(value, type) or inspect.isroutine(value):
            return named(value)
        if isinstance(value, (io.StringIO, io.BytesIO)) and kind.__module__ == "_io":
            unread = value.getvalue()[value.tell() :]
            return f"{reference('io', kind.__name__)}({unread!r})"
        if hasattr(value, "__getnewargs_ex__"):
            args, kwargs = value.__getnewargs_ex__()
            return named(kind) + arguments_source(list(args), kwargs, self.source)
        if hasattr(value, "__getnewargs__"):
            return named(kind) + arguments_source(list(value.__getnewargs__()), {}, self.source)
        if getattr(value, "__dict__", None):
            with suppress(AttributeError, TypeError, ValueError):
                parameters = inspect.signature(kind).parameters.values()
                names = [it.name for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
                fields = {name: getattr(value, name if hasattr(value, name) else f"_{name}") for name in names}
                return named(kind) + arguments_source([], fields, self.source)
        return from_repr(value)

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


def step_for(kind: type, method: str, listed: str) -> str:
    if not isinstance(getattr(kind, method, None), (property, functools.cached_property)):
        return listed if method == "__call__" else f".{method}{listed}"
    return f".{method}" if listed == "()" else f".__setattr__({method!r}, {listed[1:]}"


log_for = functools.lru_cache(maxsize=None)(CallLog)


def recorded(log: str, name: str, is_changed: bool) -> Decorator:
    if is_changed:
        log_for(log).changed.add(name)
    return log_for(log).recorder.decorator(name)
