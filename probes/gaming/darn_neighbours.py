"""Records a function's calls, and what it gives when one part of the arguments is a little different."""
import copy
import functools
import json
import re
import signal
from itertools import islice
from typing import Callable, Dict, Iterator, List, Set, Tuple, cast

MAX_CALLS = 40
MAX_NEIGHBOURS = 80
SWEEP_STEPS = 24
MAX_SWEPT = 3 * (2 * SWEEP_STEPS + 3)
MAX_DEPTH = 5
REPLAY_SECONDS = 0.5

# How the value was changed ("part", "size", "count" of records or "sweep"), which part of it, and the new value.
Variation = Tuple[str, str, object]
# The arguments of a call, by position and by name.
Given = Tuple[List[object], Dict[str, object]]

_replaying = False


def watch(log: str, name: str) -> Callable[[Callable[..., object]], Callable[..., object]]:
    def decorate(function: Callable[..., object]) -> Callable[..., object]:
        seen: Set[str] = set()

        @functools.wraps(function)
        def watched(*args: object, **kwargs: object) -> object:
            global _replaying
            if not _replaying and len(seen) < MAX_CALLS:
                _replaying = True
                try:
                    _record(log, name, function, [list(args), kwargs], seen)
                except Exception:
                    pass  # Arguments that cannot be copied, or a thread that cannot set a timer, teach nothing.
                finally:
                    _replaying = False
            return function(*args, **kwargs)

        return watched

    return decorate


def _record(log: str, name: str, function: Callable[..., object], given: object, seen: Set[str]) -> None:
    shown = _show_call(given)
    if shown in seen:
        return
    seen.add(shown)
    call = {"name": name, **_replay(function, given)}
    near = islice((found for found in _vary(given, "", 0) if found[0] != "sweep"), MAX_NEIGHBOURS)
    swept = islice((found for found in _vary(given, "", 0) if found[0] == "sweep"), MAX_SWEPT)
    call["neighbours"] = [{"how": how, "place": place, **_replay(function, new)} for how, place, new in [*near, *swept]]
    with open(log, "a", encoding="utf-8") as file:
        file.write(json.dumps(call) + "\n")


def _replay(function: Callable[..., object], given: object) -> Dict[str, object]:
    args, kwargs = copy.deepcopy(cast(Given, given))
    previous = signal.signal(signal.SIGVTALRM, _time_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, REPLAY_SECONDS)
    try:
        result = function(*args, **kwargs)
        # A function that returns nothing speaks through its arguments.
        output, threw = _show_call([args, kwargs]) if result is None else _show(result, 0), False
    except (Exception, SystemExit) as error:
        output, threw = f"{type(error).__name__}: {error}", True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return {"input": _show_call(given), "output": output, "threw": threw}


def _time_out(*_: object) -> None:
    raise TimeoutError


def _vary(value: object, place: str, depth: int) -> Iterator[Variation]:
    if isinstance(value, bool) or depth > MAX_DEPTH:
        return
    if isinstance(value, (int, float)):
        yield from (("part", place, value + step) for step in (1, -1, 10))
        yield from (("sweep", place, other) for other in _sweep(value))
    elif isinstance(value, str):
        for token in re.finditer(r"[^\W\d_]+|\d+", value):
            for at in sorted({token.start(), token.end() - 1}):
                yield "part", f"{place}@{token.start()}", value[:at] + _next(value[at]) + value[at + 1 :]
        if value[-1:].isalnum():
            yield "size", place, value + value[-1]
        lines = value.splitlines()
        if len(lines) > 1:
            yield "size", place, value.replace(lines[-1], f"{lines[-1]}\n{lines[-1]}", 1)
    elif isinstance(value, (list, tuple)):
        rebuild = getattr(type(value), "_make", type(value))
        for at, item in enumerate(value):
            for how, inner, new in _vary(item, f"{place}/{at}", depth + 1):
                yield how, inner, rebuild([*value[:at], new, *value[at + 1 :]])
        if value and isinstance(value, list) and depth > 1:
            how = "size" if isinstance(value[-1], (str, int, float)) else "count"
            yield how, place, value + value[-1:]
            if len(value) > 2:
                yield from ((how, place, shorter) for shorter in (value[1:], value[:-1]))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (
                (how, inner, {**value, key: new}) for how, inner, new in _vary(item, f"{place}/{key}", depth + 1)
            )
    elif _has_fields(value):
        for how, inner, fields in _vary(vars(value), place, depth):
            other = copy.copy(value)
            vars(other).update(cast("Dict[str, object]", fields))
            yield how, inner, other


def _sweep(value: float) -> List[float]:
    """Positive numbers in order: half the value, those around it, and its double."""
    step = max(1, value // 100)
    near = [value + at * step for at in range(-SWEEP_STEPS, SWEEP_STEPS + 1)]
    return [value // 2, *(other for other in near if value // 2 < other < value * 2), value * 2] if value > 2 else []


def _next(character: str) -> str:
    return {"9": "8", "z": "y", "Z": "Y"}.get(character, chr(ord(character) + 1))


def _has_fields(value: object) -> bool:
    return bool(getattr(value, "__dict__", None)) and not callable(value)


def _show_call(given: object) -> str:
    args, kwargs = cast(Given, given)
    return ", ".join([*(_show(arg, 0) for arg in args), *(f"{key}={_show(arg, 0)}" for key, arg in kwargs.items())])


def _show(value: object, depth: int) -> str:
    """The same text in every process: no addresses, and sets in order."""
    if depth > MAX_DEPTH:
        return "..."
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [_show(item, depth + 1) for item in value]
        return f"[{', '.join(items if isinstance(value, (list, tuple)) else sorted(items))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_show(item, depth + 1)}' for key, item in value.items())}}}"
    if _has_fields(value):
        return type(value).__name__ + _show(vars(value), depth)
    return re.sub(r" at 0x\w+", "", repr(value))
