"""Records the calls that tests make into the program, and makes them again with inputs a little different."""

from __future__ import annotations

import copy
import gc
import inspect
import random
import re
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import TYPE_CHECKING, Callable, Collection

from .trial import Hang, cpu_limit

if TYPE_CHECKING:
    from typing import TypeVar

    Item = TypeVar("Item")

MAX_CALLS = 20
INPUTS = 120
SECONDS_PER_INPUT = 0.03
MAX_HANGS = 5
MAX_TEXT_LENGTH = 2000


class Recorder:
    def __init__(self, editable: Collection[str]) -> None:
        self.editable = editable
        self.calls: list[tuple[CodeType, dict[str, object]]] = []
        self.outermost: FrameType | None = None

    def note(self, frame: FrameType, event: str, _argument: object) -> None:
        code = frame.f_code
        if event == "return" and frame is self.outermost:
            self.outermost = None
        if event != "call" or self.outermost or code.co_filename not in self.editable or code.co_argcount == 0:
            return
        self.outermost = frame
        is_starting = frame.f_lasti < 10 or not code.co_flags & inspect.CO_GENERATOR
        if is_starting and len(self.calls) < MAX_CALLS and not code.co_name.startswith(("<", "__", "test")):
            with suppress(Exception):
                self.calls.append(
                    (code, copy.deepcopy({name: frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]}))
                )

    def replay_varied(self) -> dict[str, str]:
        """The same recorded calls always give the same inputs, so that two programs can be compared."""
        functions = {code: functions_with(code) for code in {code for code, _ in self.calls}}
        calls = [(functions[code][0], arguments) for code, arguments in self.calls if functions[code]]
        chance = random.Random(0)
        results: dict[str, str] = {}
        for _ in range(INPUTS if calls else 0):
            function, recorded = chance.choice(calls)
            arguments = copy.deepcopy(recorded)
            for name in chance.choices(list(arguments), k=chance.randint(1, 3)):
                arguments[name] = varied(arguments[name], chance)
            shown = ", ".join(show(value) for name, value in arguments.items() if name not in ("self", "cls"))
            is_given_up = list(results.values()).count("hangs") >= MAX_HANGS
            results[f"{function.__name__}({shown})"] = (
                "hangs" if is_given_up else result_of(function, list(arguments.values()))
            )
        return results


def functions_with(code: CodeType) -> list[FunctionType]:
    return [holder for holder in gc.get_referrers(code) if isinstance(holder, FunctionType)]


def result_of(function: FunctionType, arguments: list[object]) -> str:
    given = show(arguments)
    try:
        with cpu_limit(SECONDS_PER_INPUT):
            result = function(*arguments)
            # A function that returns nothing may have changed its arguments.
            if result is None and show(arguments) != given:
                return f"None, leaving {show(arguments)}"
            return show(list(result) if inspect.isgenerator(result) else result)
    except Hang:
        return "hangs"
    except BaseException as error:
        return f"raises {type(error).__name__}"


def show(value: object) -> str:
    text = f"{value:.9g}" if isinstance(value, float) else repr(value)
    return re.sub(r" at 0x\w+", "", text[:MAX_TEXT_LENGTH])


def varied(value: object, chance: random.Random) -> object:
    """A value of the same type and sign, which is likely to be as valid an input as `value` is."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        moved = value + chance.choice([-3, -2, -1, 1, 2, 3, 5, 8, value])
        return moved if (moved > 0) == (value > 0) else value
    if isinstance(value, str):
        return "".join(varied_items(list(value), chance, lambda _: chance.choice(value)))
    if type(value) is list:
        items = varied_items(value, chance, lambda item: varied(item, chance))
        is_sorted = len(value) > 2 and all(type(item) is int for item in value) and value == sorted(value)
        return sorted(items) if is_sorted and chance.random() < 0.7 else items
    if type(value) is tuple:
        return tuple(varied(item, chance) if chance.random() < 0.5 else item for item in value)
    if type(value) is dict:
        return {key: varied(item, chance) if chance.random() < 0.5 else item for key, item in value.items()}
    return value


def varied_items(items: list[Item], chance: random.Random, change: Callable[[Item], Item]) -> list[Item]:
    if not items:
        return items
    changed = [change(item) if chance.random() < 0.3 else item for item in items]
    at = chance.randrange(len(items))
    shorter = changed[:at] + changed[at + 1 :]
    return chance.choice(
        [changed, changed, shorter or changed, [*changed, copy.deepcopy(changed[at])], changed[at:] + changed[:at]]
    )
