"""Tells rival repairs apart: makes the tests' calls into the program again, with inputs a little different."""

from __future__ import annotations

import inspect
import re
import sys
from typing import Collection

from ..calls.mutator import random_variants
from ..calls.recorder import Call, Recorder, replay
from ..time_limit import Hang

MAX_CALLS = 20
INPUTS = 120
SECONDS_PER_INPUT = 0.03
MAX_HANGS = 5
MAX_TEXT_LENGTH = 2000


class CallSample:
    def __init__(self, editable: Collection[str]) -> None:
        self.calls: list[Call] = []
        self.profiler = Recorder(self.keep).profiler(editable)

    def keep(self, call: Call) -> None:
        self.calls.append(call.copy())
        if len(self.calls) >= MAX_CALLS:
            sys.setprofile(None)

    def replay_varied(self) -> dict[str, str]:
        results: dict[str, str] = {}
        for call in random_variants(self.calls, INPUTS, seed=0):
            shown = ", ".join(map(brief, call.args[1:] if call.is_method else call.args))
            is_given_up = list(results.values()).count("hangs") >= MAX_HANGS
            results[f"{call.name}({shown})"] = "hangs" if is_given_up else result_of(call)
        return results


def result_of(call: Call) -> str:
    def describe(value: object, made: Call) -> str:
        # A function that returns nothing may have changed its arguments.
        if value is None and brief(made.args) != brief(call.args):
            return f"None, leaving {brief(made.args)}"
        return brief(list(value) if inspect.isgenerator(value) else value)

    result = replay(call, SECONDS_PER_INPUT, describe)
    if isinstance(result, str):
        return result
    return "hangs" if isinstance(result, Hang) else f"raises {type(result).__name__}"


def brief(value: object) -> str:
    """As a person would write it in a test. Rounded, since `a / b * c` and `a * c / b` are the same repair."""
    text = f"{value:.9g}" if isinstance(value, float) else repr(value)
    return re.sub(r" at 0x\w+", "", text[:MAX_TEXT_LENGTH])
