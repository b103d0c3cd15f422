"""Changes the arguments of a recorded call, and keeps their types. The recorded call stays as it is."""

from __future__ import annotations

import copy
import re
from random import Random
from typing import Callable, Iterator, TypeVar, cast

from .recorder import MAX_DEPTH, Call, has_fields

SWEEP_STEPS = 24

Item = TypeVar("Item")


def neighbours(call: Call) -> Iterator[tuple[str, str, Call]]:
    """Each call that differs in one place, after how ("part", "size", "count" of records or "sweep") and where."""
    for how, place, changed in _neighbours([call.args, call.kwargs], "", 0):
        args, kwargs = cast("tuple[list[object], dict[str, object]]", changed)
        yield how, place, call._replace(args=args, kwargs=kwargs)


def random_variants(calls: list[Call], count: int, seed: int) -> Iterator[Call]:
    """The same calls and seed always give the same variants, so that two programs can be compared."""
    random = Random(seed)
    for _ in range(count if calls else 0):
        call = random.choice(calls)
        values = [*call.args, *call.kwargs.values()]
        for at in random.choices(range(len(values)), k=random.randint(1, 3)) if values else []:
            values[at] = _varied(values[at], random)
        split = len(call.args)
        yield call._replace(args=values[:split], kwargs=dict(zip(call.kwargs, values[split:])))


def _neighbours(value: object, place: str, depth: int) -> Iterator[tuple[str, str, object]]:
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
            for how, inner, new in _neighbours(item, f"{place}/{at}", depth + 1):
                yield how, inner, rebuild([*value[:at], new, *value[at + 1 :]])
        if value and isinstance(value, list) and depth > 1:
            how = "size" if isinstance(value[-1], (str, int, float)) else "count"
            yield how, place, value + value[-1:]
            if len(value) > 2:
                yield from ((how, place, shorter) for shorter in (value[1:], value[:-1]))
    elif isinstance(value, dict):
        for key, item in value.items():
            for how, inner, new in _neighbours(item, f"{place}/{key}", depth + 1):
                yield how, inner, {**value, key: new}
    elif has_fields(value):
        for how, inner, fields in _neighbours(vars(value), place, depth):
            other = copy.copy(value)
            vars(other).update(cast("dict[str, object]", fields))
            yield how, inner, other


def _sweep(value: float) -> list[float]:
    """Positive numbers in order: half the value, those around it, and its double."""
    step = max(1, value // 100)
    near = [value + at * step for at in range(-SWEEP_STEPS, SWEEP_STEPS + 1)]
    return [value // 2, *(other for other in near if value // 2 < other < value * 2), value * 2] if value > 2 else []


def _next(character: str) -> str:
    return {"9": "8", "z": "y", "Z": "Y"}.get(character, chr(ord(character) + 1))


def _varied(value: object, random: Random) -> object:
    """A value of the same type and sign, which is likely to be as valid an input as `value` is."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        moved = value + random.choice([-3, -2, -1, 1, 2, 3, 5, 8, value])
        return moved if (moved > 0) == (value > 0) else value
    if isinstance(value, str):
        return "".join(_varied_items(list(value), random, lambda _: random.choice(value)))
    if type(value) is list:
        items = _varied_items(value, random, lambda item: _varied(item, random))
        is_sorted = len(value) > 2 and all(type(item) is int for item in value) and value == sorted(value)
        return sorted(items) if is_sorted and random.random() < 0.7 else items
    if type(value) is tuple:
        return tuple(_varied(item, random) if random.random() < 0.5 else item for item in value)
    if type(value) is dict:
        return {key: _varied(item, random) if random.random() < 0.5 else item for key, item in value.items()}
    return value


def _varied_items(items: list[Item], random: Random, change: Callable[[Item], Item]) -> list[Item]:
    if not items:
        return items
    changed = [change(item) if random.random() < 0.3 else item for item in items]
    at = random.randrange(len(items))
    shorter = changed[:at] + changed[at + 1 :]
    return random.choice(
        [changed, changed, shorter or changed, [*changed, copy.deepcopy(changed[at])], changed[at:] + changed[:at]]
    )
