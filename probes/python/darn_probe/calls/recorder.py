"""Catches calls into the project, and makes them again."""

from __future__ import annotations

import copy
import functools
import gc
import inspect
import re
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import Awaitable, Callable, Collection, NamedTuple, cast

from ..time_limit import Hang, cpu_limit

MAX_DEPTH = 5

Decorator = Callable[[Callable[..., object]], Callable[..., object]]


class Call(NamedTuple):
    name: str
    function: Callable[..., object]
    args: list[object]
    kwargs: dict[str, object]
    # Whether the first argument is `self` or `cls`, where that is known.
    is_method: bool = False

    def copy(self) -> Call:
        args, kwargs = copy.deepcopy((self.args, self.kwargs))
        return self._replace(args=args, kwargs=kwargs)

    def show_arguments(self) -> str:
        return ", ".join([*map(show, self.args), *(f"{key}={show(arg)}" for key, arg in self.kwargs.items())])


class Recorder:
    """Hands each call to a listener before it runs. The listener may replay it, and must copy it to keep it."""

    def __init__(self, listener: Callable[[Call], None], on_result: Callable[[object], None] | None = None) -> None:
        self.listener = listener
        self.on_result = on_result
        self.is_listening = False

    def record(self, call: Call) -> None:
        if self.is_listening:
            return
        self.is_listening = True
        try:
            # Arguments that cannot be copied, or a thread that cannot set a timer, teach nothing.
            with suppress(Exception):
                self.listener(call)
        finally:
            self.is_listening = False

    def decorator(self, name: str) -> Decorator:
        """Records every call of one function."""

        def decorate(function: Callable[..., object]) -> Callable[..., object]:
            @functools.wraps(function)
            def recorded(*args: object, **kwargs: object) -> object:
                self.record(Call(name, function, list(args), kwargs))
                result = function(*args, **kwargs)
                if self.on_result and not self.is_listening:
                    self.on_result(result)
                return result

            # Frameworks ask whether a function is `async`.
            @functools.wraps(function)
            async def recorded_async(*args: object, **kwargs: object) -> object:
                return await cast("Awaitable[object]", recorded(*args, **kwargs))

            return recorded_async if inspect.iscoroutinefunction(function) else recorded

        return decorate

    def profiler(self, files: Collection[str]) -> Callable[[FrameType, str, object], None]:
        """For `sys.setprofile`: records the calls that enter these files from outside."""
        outermost: FrameType | None = None
        find_function = functools.lru_cache(maxsize=None)(function_with)

        def on_event(frame: FrameType, event: str, _argument: object) -> None:
            nonlocal outermost
            code = frame.f_code
            if event == "return" and frame is outermost:
                outermost = None
            if event != "call" or outermost or code.co_filename not in files or code.co_argcount == 0:
                return
            outermost = frame
            is_starting = frame.f_lasti < 10 or not code.co_flags & inspect.CO_GENERATOR
            function = is_starting and not code.co_name.startswith(("<", "__", "test")) and find_function(code)
            if function:
                names = code.co_varnames[: code.co_argcount]
                args = [frame.f_locals.get(name) for name in names]
                self.record(Call(function.__name__, function, args, {}, names[0] in ("self", "cls")))

        return on_event


def function_with(code: CodeType) -> FunctionType | None:
    return next((holder for holder in gc.get_referrers(code) if isinstance(holder, FunctionType)), None)


def replay(call: Call, seconds: float, describe: Callable[[object, Call], str]) -> str | BaseException:
    """Calls with a copy of the arguments. Gives the error, or describes the result and the call as that left it."""
    made = call.copy()
    try:
        with cpu_limit(seconds):
            try:
                return describe(made.function(*made.args, **made.kwargs), made)
            except BaseException as error:
                return error
    except Hang as hang:
        return hang


def has_fields(value: object) -> bool:
    return bool(getattr(value, "__dict__", None)) and not callable(value)


def show(value: object, depth: int = 0) -> str:
    """The same text in every process: no addresses, and sets in order."""
    if depth > MAX_DEPTH:
        return "..."
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [show(item, depth + 1) for item in value]
        return f"[{', '.join(items if isinstance(value, (list, tuple)) else sorted(items))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {show(item, depth + 1)}' for key, item in value.items())}}}"
    if has_fields(value):
        return type(value).__name__ + show(vars(value), depth)
    return re.sub(r" at 0x\w+", "", repr(value))
