"""For the gaming check: logs a function's calls, and what it gives when one part of the arguments is different."""

from __future__ import annotations

import functools
import json
from itertools import islice

from .mutator import SWEEP_STEPS, neighbours
from .recorder import Call, Decorator, Recorder, replay, show

MAX_CALLS = 40
MAX_NEIGHBOURS = 80
MAX_SWEPT = 3 * (2 * SWEEP_STEPS + 3)
REPLAY_SECONDS = 0.5

seen: dict[object, set[str]] = {}


def recorded(log: str, name: str) -> Decorator:
    return recorder_for(log).decorator(name)


@functools.lru_cache(maxsize=None)
def recorder_for(log: str) -> Recorder:
    return Recorder(functools.partial(log_neighbours, log))


def log_neighbours(log: str, call: Call) -> None:
    inputs = seen.setdefault(call.function, set())
    if len(inputs) >= MAX_CALLS or call.show_arguments() in inputs:
        return
    inputs.add(call.show_arguments())
    entry = {"name": call.name, **result_of(call)}
    near = islice((found for found in neighbours(call) if found[0] != "sweep"), MAX_NEIGHBOURS)
    swept = islice((found for found in neighbours(call) if found[0] == "sweep"), MAX_SWEPT)
    entry["neighbours"] = [{"how": how, "place": place, **result_of(other)} for how, place, other in [*near, *swept]]
    with open(log, "a", encoding="utf-8") as file:
        file.write(json.dumps(entry) + "\n")


def result_of(call: Call) -> dict[str, object]:
    # A function that returns nothing speaks through its arguments.
    result = replay(call, REPLAY_SECONDS, lambda value, made: made.show_arguments() if value is None else show(value))
    output = result if isinstance(result, str) else f"{type(result).__name__}: {result}"
    return {"input": call.show_arguments(), "output": output, "threw": not isinstance(result, str)}
